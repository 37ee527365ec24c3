package chain

import (
	"fmt"
	"testing"
	"time"

	"github.com/filecoin-project/go-state-types/abi"
	"github.com/filecoin-project/lotus/api"
	"github.com/filecoin-project/lotus/chain/actors/builtin/miner"
	"github.com/filecoin-project/lotus/chain/types"
	"github.com/filecoin-project/lotus/itests/kit"
	"github.com/filecoin-project/lotus/node"
	"github.com/filecoin-project/lotus/node/config"
	"github.com/filecoin-project/lotus/node/modules/dtypes"
	sealing "github.com/filecoin-project/lotus/storage/pipeline"
	"github.com/filecoin-project/lotus/storage/sealer/sealtasks"
	"github.com/filecoin-project/lotus/storage/sealer/storiface"
	"github.com/stretchr/testify/require"
)

// lotus is a chain that verifies real proofs, and a whole miner that leaves both Groth16 tasks to a remote worker.
type lotus struct {
	t       *testing.T
	full    *kit.TestFullNode
	miner   *kit.TestMiner
	apiInfo string
}

func startLotus(t *testing.T) *lotus {
	kit.QuietAllLogsExcept("sectors", "advmgr")
	storage := config.DefaultStorageMiner().Storage
	storage.AllowCommit = false
	storage.AllowProveReplicaUpdate2 = false
	storage.ResourceFiltering = config.ResourceFilteringDisabled
	full, sealer, ensemble := kit.EnsembleMinimal(t, kit.RealProofs(), kit.DisableLibp2p(), kit.F3Disabled(),
		kit.ConstructorOpts(
			// These two would download the official parameters, and look up drand's relays.
			node.Unset(node.GetParamsKey),
			node.Override(new(dtypes.DrandBootstrap), dtypes.DrandBootstrap{}),
			node.Unset(node.CheckFDLimit),
			node.Override(new(config.SealerConfig), storage)),
		kit.MutateSealingConfig(func(c *config.SealingConfig) {
			c.MakeCCSectorsAvailable = true
			c.MakeNewSectorForDeals = false
		}))
	// Faster blocks would take the cores from the prover.
	ensemble.InterconnectAll().BeginMiningMustPost(20 * time.Millisecond)

	// The kit's own server checks no permissions, and its miner knows no API version.
	api.RunningNodeType = api.NodeMiner
	handler, err := node.MinerHandler(sealer.StorageMiner, true)
	require.NoError(t, err)
	_, address, stop := kit.CreateRPCServer(t, handler, sealer.RemoteListener)
	t.Cleanup(stop)
	token, err := sealer.AuthNew(t.Context(), api.AllPermissions)
	require.NoError(t, err)
	return &lotus{t, full, sealer, fmt.Sprintf("%s:%s/http", token, address)}
}

// await polls without a limit of its own: the test as a whole has one.
func await(done func() bool) {
	for !done() {
		time.Sleep(200 * time.Millisecond)
	}
}

// advance sends the messages that wait for a batch, and returns the sector's status unless it has failed.
func (l *lotus) advance(sector abi.SectorNumber) api.SectorInfo {
	l.miner.FlushSealingBatches(l.t.Context())
	status, err := l.miner.SectorsStatus(l.t.Context(), sector, false)
	require.NoError(l.t, err)
	require.NotContains(l.t, status.State, "Fail", "%+v", status.Log)
	return status
}

func (l *lotus) awaitState(sector abi.SectorNumber, state sealing.SectorState) api.SectorInfo {
	await(func() bool { return l.advance(sector).State == api.SectorState(state) })
	return l.advance(sector)
}

// awaitTask returns once a worker has answered the task's call with an id.
func (l *lotus) awaitTask(sector abi.SectorNumber, task sealtasks.TaskType) {
	await(func() bool {
		l.advance(sector)
		workers, err := l.miner.WorkerJobs(l.t.Context())
		require.NoError(l.t, err)
		for _, jobs := range workers {
			for _, job := range jobs {
				if job.Task == task && job.RunWait == storiface.RWRunning {
					return true
				}
			}
		}
		return false
	})
}

func (l *lotus) onChain(sector abi.SectorNumber) *miner.SectorOnChainInfo {
	info, err := l.full.StateSectorGetInfo(l.t.Context(), l.miner.ActorAddr, sector, types.EmptyTSK)
	require.NoError(l.t, err)
	require.NotNil(l.t, info, "the chain does not know the sector")
	return info
}
