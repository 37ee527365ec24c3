package main

import (
	"context"
	"encoding/json"
	"os"

	commcid "github.com/filecoin-project/go-fil-commcid"
	"github.com/filecoin-project/go-state-types/abi"
	"github.com/filecoin-project/lotus/api"
	"github.com/filecoin-project/lotus/storage/sealer/sealtasks"
	"github.com/filecoin-project/lotus/storage/sealer/storiface"
)

// A request is a SubmitProofRequest as the reference prints it.
type request struct {
	ProofKind                    string
	RegisteredProof              int64  `json:",string"`
	MinerId                      uint64 `json:",string"`
	SectorNumber                 uint64 `json:",string"`
	VanillaProof                 []byte
	VanillaProofs                [][]byte
	CommROld, CommRNew, CommDNew []byte
}

// send makes the task call for a request's file.
func send(worker api.Worker, path string) storiface.CallID {
	var r request
	check(json.Unmarshal(must(os.ReadFile(path)), &r))
	sector := storiface.SectorRef{
		ID:        abi.SectorID{Miner: abi.ActorID(r.MinerId), Number: abi.SectorNumber(r.SectorNumber)},
		ProofType: abi.RegisteredSealProof(r.RegisteredProof),
	}
	var call storiface.CallID
	if r.ProofKind == "POREP_SEAL_COMMIT" {
		var wrapper struct{ Phase1Out []byte }
		check(json.Unmarshal(r.VanillaProof, &wrapper))
		call = must(worker.SealCommit2(context.Background(), sector, wrapper.Phase1Out))
	} else {
		// The miner names the proof that the sector was sealed with, which here is of the V1_1 family.
		sector.ProofType += abi.RegisteredSealProof_StackedDrg2KiBV1_1
		expect(int64(must(sector.ProofType.RegisteredUpdateProof())) == r.RegisteredProof, "the same update proof")
		call = must(worker.ProveReplicaUpdate2(context.Background(), sector,
			must(commcid.ReplicaCommitmentV1ToCID(r.CommROld)), must(commcid.ReplicaCommitmentV1ToCID(r.CommRNew)),
			must(commcid.DataCommitmentV1ToCID(r.CommDNew)), r.VanillaProofs))
	}
	expect(call.Sector == sector.ID, "a call id that names the sector")
	return call
}

// checkResources reads the worker's tables as the scheduler does: each type of task must have four slots of its own.
func checkResources(info storiface.WorkerInfo) {
	own := info.Resources
	expect(own.CPUs == 4 && !info.IgnoreResources, "four slots")
	for proof := range abi.SealProofInfos {
		commit := own.ResourceSpec(proof, sealtasks.TTCommit2)
		expect(commit == storiface.Resources{MaxParallelism: 1}, "one CPU for a C2, and no other cost")
		update := own.ResourceSpec(proof, sealtasks.TTProveReplicaUpdate2)
		quarter := own.MemPhysical / 4
		expect(update == storiface.Resources{MinMemory: quarter, MaxMemory: quarter}, "a quarter of the memory for a PR2")
		expect(commit.Threads(own.CPUs, 0) == 1 && update.Threads(own.CPUs, 0) == 0, "no slot that both types need")
	}
}
