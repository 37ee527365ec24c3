package main

import (
	"context"
	"os"
	"path/filepath"

	"github.com/filecoin-project/lotus/storage/sealer/sealtasks"
	"github.com/filecoin-project/lotus/storage/sealer/storiface"
	"github.com/google/uuid"
)

// runControl makes the calls of lotus-worker's info, set, tasks, wait-quiet and stop. The miner must be running.
func runControl(ctx context.Context, dir string) {
	url := string(must(os.ReadFile(filepath.Join(dir, "worker"))))
	for _, token := range []string{readerToken, "unknown", ""} {
		_, err := dial(url, token).Version(ctx)
		expect(err != nil, "a refusal of a token without admin")
	}
	worker := dial(url, operatorToken)
	// This miner sends no heartbeats, so the one that fails when a task type is offered again may still be due.
	_, _ = worker.Session(ctx)
	session := must(worker.ProcessSession(ctx))
	expect(must(worker.Enabled(ctx)) && must(worker.Session(ctx)) == session, "an enabled worker")
	expect(len(must(worker.Paths(ctx))) == 0, "no storage")
	_, err := worker.Fetch(ctx, storiface.SectorRef{}, storiface.FTSealed, storiface.PathSealing, storiface.AcquireCopy)
	expect(err != nil, "an error from a method that is not served")

	check(worker.SetEnabled(ctx, false))
	_, err = worker.Session(ctx)
	expect(err != nil && !must(worker.Enabled(ctx)) && must(worker.ProcessSession(ctx)) == session, "a disabled worker")
	check(worker.SetEnabled(ctx, true))
	expect(must(worker.Session(ctx)) == session, "the same session afterwards")

	check(worker.TaskDisable(ctx, sealtasks.TTCommit2))
	_, offered := must(worker.TaskTypes(ctx))[sealtasks.TTCommit2]
	expect(!offered, "no C2 while it is disabled")
	check(worker.TaskEnable(ctx, sealtasks.TTPreCommit1))
	check(worker.TaskEnable(ctx, sealtasks.TTCommit2))
	expect(len(must(worker.TaskTypes(ctx))) == 2, "both task types, and no other")

	check(worker.WaitQuiet(ctx))
	check(worker.StorageDetachAll(ctx))
	check(worker.Shutdown(ctx))
	expect(must(worker.Session(ctx)) == uuid.Nil, "the zero session after Shutdown")
}
