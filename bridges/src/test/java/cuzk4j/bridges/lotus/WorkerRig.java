package cuzk4j.bridges.lotus;

import cuzk4j.bridges.rig.ScriptedDaemon;
import cuzk4j.bridges.rpc.RpcUrl;
import cuzk4j.bridges.task.DaemonLink;
import cuzk4j.engine.fake.FakeTime;
import cuzk4j.protocol.Address;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Workers in this process, between a strict miner and a scripted daemon. */
final class WorkerRig implements AutoCloseable {
    final StrictMiner miner = new StrictMiner();
    final ScriptedDaemon daemon = new ScriptedDaemon();
    final Path state;

    /** For the workers that are made from now on. Their periods and pauses are short. */
    FakeTime time = new FakeTime(20);

    Set<LotusTask> kinds = Set.of(LotusTask.values());
    Optional<RpcUrl> announce = Optional.empty();
    private final DaemonLink link = daemon.link();
    private final ExecutorService threads = Executors.newCachedThreadPool();

    WorkerRig(Path directory) throws IOException {
        state = directory.resolve("state");
    }

    LotusWorker worker(String host, int tasks, Map<String, String> environment) {
        return worker(new Address.Tcp(host, 0), tasks, environment);
    }

    LotusWorker worker(Address.Tcp listen, int tasks, Map<String, String> environment) {
        return new LotusWorker(
                new LotusWorker.Setup(listen, state, "prover", tasks, kinds, announce), environment, link, time);
    }

    Future<?> run(LotusWorker worker) {
        return threads.submit(() -> {
            worker.run();
            return null;
        });
    }

    Future<?> start(int tasks) {
        return run(worker("127.0.0.1", tasks, miner.environment(StrictMiner.OPERATOR)));
    }

    /** Starts a worker, and waits until it has registered. */
    WorkerCaller registered() throws InterruptedException {
        var _ = start(4);
        return miner.nextWorker();
    }

    List<Path> calls() throws IOException {
        try (Stream<Path> files = Files.list(state.resolve("calls"))) {
            return files.toList();
        }
    }

    @Override
    public void close() throws InterruptedException {
        // The worker gives open connections their grace time, unless it is interrupted again.
        do {
            threads.shutdownNow();
        } while (!threads.awaitTermination(200, TimeUnit.MILLISECONDS));
        link.close();
        daemon.close();
        miner.close();
    }
}
