package cuzk4j.checks.release;

import cuzk4j.bridges.lotus.StrictMiner;
import cuzk4j.bridges.lotus.WorkerCaller;
import java.io.IOException;

/** The state directory of a Lotus worker that was killed with a C2, a PR2 and a refused call unfinished. */
final class LotusState {
    static final String DIRECTORY = "lotus-state";

    /** This seal proof is non-interactive, so the worker keeps only the reason for its refusal. */
    private static final int REFUSED_PROOF = 15;

    private LotusState() {}

    /** Leaves it in the program's directory. */
    static void leave(Program program) throws IOException, InterruptedException {
        try (StrictMiner miner = new StrictMiner()) {
            Process worker = startWorker(program, miner, program.directory() + "/absent.sock");
            try {
                WorkerCaller caller = miner.nextWorker();
                miner.kill();
                caller.commit(1);
                caller.update(5);
                caller.result("SealCommit2", WorkerCaller.sector(1000, 2, REFUSED_PROOF), WorkerCaller.phase1());
            } finally {
                Program.await(worker.destroyForcibly());
            }
        }
    }

    static Process startWorker(Program program, StrictMiner miner, String daemon) throws IOException {
        ProcessBuilder worker =
                program.command("lotus-worker --listen 127.0.0.1:0 --state " + DIRECTORY + " --addr " + daemon);
        worker.environment().putAll(miner.environment(StrictMiner.OPERATOR));
        return worker.redirectError(program.directory().resolve("worker.log").toFile())
                .start();
    }
}
