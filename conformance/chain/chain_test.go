// Package chain lets Lotus's own chain and miner judge the proofs of cuzk4j's worker. Start it with ./run.
package chain

import (
	"bytes"
	"math/rand"
	"net"
	"testing"

	"github.com/filecoin-project/go-state-types/abi"
	"github.com/filecoin-project/go-state-types/cbor"
	"github.com/filecoin-project/go-state-types/exitcode"
	"github.com/filecoin-project/lotus/api"
	"github.com/filecoin-project/lotus/chain/actors/builtin/miner"
	"github.com/filecoin-project/lotus/chain/types"
	sealing "github.com/filecoin-project/lotus/storage/pipeline"
	"github.com/filecoin-project/lotus/storage/pipeline/piece"
	"github.com/filecoin-project/lotus/storage/sealer/sealtasks"
	"github.com/ipfs/go-cid"
	"github.com/stretchr/testify/require"
)

func TestSealAndUpdate(t *testing.T) {
	interfaces, err := net.Interfaces()
	require.NoError(t, err)
	for _, found := range interfaces {
		require.NotEqual(t, net.FlagUp, found.Flags&(net.FlagUp|net.FlagLoopback), "%s leads out of this host", found.Name)
	}
	ctx := t.Context()
	lotus := startLotus(t)
	bridge := startBridge(t, lotus.apiInfo)

	t.Log("sealing an empty sector")
	id, err := lotus.miner.PledgeSector(ctx)
	require.NoError(t, err)
	sector := id.Number
	lotus.awaitTask(sector, sealtasks.TTCommit2)
	bridge.killAndRestart()
	sealed := lotus.awaitState(sector, sealing.Available)
	require.Equal(t, *sealed.CommR, lotus.onChain(sector).SealedCID)
	var commit miner.ProveCommitSectors3Params
	lotus.requireProofDecides(*sealed.CommitMsg, &commit, &commit.SectorProofs)

	t.Log("waiting for its first WindowPoSt")
	lotus.full.WaitForSectorActive(ctx, t, sector, lotus.miner.ActorAddr)

	t.Log("updating it with data")
	require.Equal(t, sector, lotus.addPiece())
	lotus.awaitTask(sector, sealtasks.TTProveReplicaUpdate2)
	bridge.killAndRestart()
	updated := lotus.awaitState(sector, sealing.UpdateActivating)
	info := lotus.onChain(sector)
	require.Equal(t, sealed.CommR, info.SectorKeyCID)
	require.NotEqual(t, *sealed.CommR, info.SealedCID)
	var update miner.ProveReplicaUpdates3Params
	lotus.requireProofDecides(*updated.ReplicaUpdateMessage, &update, &update.SectorProofs)

	for _, entry := range updated.Log {
		require.NotContains(t, entry.Kind, "Fail", "a kill cost the sector an attempt: %s", entry.Message)
	}
	bridge.awaitNoCalls()
}

// addPiece gives the miner a sector's worth of data, and returns the sector that it chose.
func (l *lotus) addPiece() abi.SectorNumber {
	ctx := l.t.Context()
	size := abi.PaddedPieceSize(2048).Unpadded()
	data := make([]byte, size)
	rand.New(rand.NewSource(1)).Read(data)
	commitment, err := l.miner.ComputeDataCid(ctx, size, bytes.NewReader(data))
	require.NoError(l.t, err)
	head, err := l.full.ChainHead(ctx)
	require.NoError(l.t, err)
	const day = 2880
	place, err := l.miner.SectorAddPieceToAny(ctx, size, bytes.NewReader(data), piece.PieceDealInfo{
		DealSchedule:            piece.DealSchedule{StartEpoch: head.Height() + 100*day, EndEpoch: head.Height() + 300*day},
		PieceActivationManifest: &miner.PieceActivationManifest{CID: commitment.PieceCID, Size: commitment.Size},
	})
	require.NoError(l.t, err)
	return place.Sector
}

// requireProofDecides replays a message on the state from before its block: it must pass as it was, and fail with
// another proof. It decodes the message into params, of which proofs is a field.
func (l *lotus) requireProofDecides(id cid.Cid, params cbor.Er, proofs *[][]byte) {
	ctx := l.t.Context()
	found, err := l.full.StateSearchMsg(ctx, types.EmptyTSK, id, api.LookbackNoLimit, true)
	require.NoError(l.t, err)
	require.Equal(l.t, exitcode.Ok, found.Receipt.ExitCode)
	// A message's receipt is in the tipset after the one that holds it.
	before := found.TipSet
	for range 2 {
		tipset, err := l.full.ChainGetTipSet(ctx, before)
		require.NoError(l.t, err)
		before = tipset.Parents()
	}
	sent, err := l.full.ChainGetMessage(ctx, found.Message)
	require.NoError(l.t, err)
	require.NoError(l.t, params.UnmarshalCBOR(bytes.NewReader(sent.Params)))
	require.Len(l.t, *proofs, 1)

	replay := func(want exitcode.ExitCode) {
		var encoded bytes.Buffer
		require.NoError(l.t, params.MarshalCBOR(&encoded))
		message := *sent
		message.Params = encoded.Bytes()
		result, err := l.full.StateCall(ctx, &message, before)
		require.NoError(l.t, err)
		require.Equal(l.t, want, result.MsgRct.ExitCode, result.Error)
		l.t.Logf("method %d replayed: %v %s", message.Method, want, result.Error)
	}
	replay(exitcode.Ok)
	// This negates the point A. The proof still decodes, so only the pairing can refuse it.
	(*proofs)[0][0] ^= 0x20
	replay(exitcode.ErrIllegalArgument)
}
