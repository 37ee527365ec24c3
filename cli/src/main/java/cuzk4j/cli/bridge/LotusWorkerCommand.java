package cuzk4j.cli.bridge;

import cuzk4j.bridges.lotus.LotusTask;
import cuzk4j.bridges.lotus.LotusWorker;
import cuzk4j.bridges.rpc.RpcUrl;
import cuzk4j.bridges.task.DaemonLink;
import cuzk4j.command.options.Converters;
import cuzk4j.command.options.Spellings;
import cuzk4j.command.terminal.Subcommand;
import cuzk4j.protocol.Address;
import cuzk4j.server.Sighup;
import cuzk4j.server.log.StandardError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "lotus-worker",
        description = {
            "Prove for lotus-miner, as a remote worker that takes C2 and PR2.",
            "MINER_API_INFO names the miner and a token with admin; without it, the miner's folder does."
        })
public final class LotusWorkerCommand extends Subcommand {
    private static final int MAX_TASKS = 64;

    @Mixin
    private BridgeOptions options;

    @Option(
            names = {"-l", "--listen"},
            paramLabel = "HOST:PORT",
            description = "Where the miner calls. Keep it across restarts (default: 0.0.0.0:3456).")
    private Address listen = new Address.Tcp("0.0.0.0", 3456);

    @Option(
            names = "--announce",
            paramLabel = "HOST:PORT",
            converter = Announced.class,
            description = "What the miner is told to call, from a container or behind a forwarded port. Or a URL.")
    private @Nullable RpcUrl announce;

    @Option(
            names = "--kinds",
            paramLabel = "KIND",
            split = ",",
            converter = Kind.class,
            description = "The only tasks that it takes: porep (C2), snap (PR2) or both (default).")
    private List<LotusTask> kinds = List.of(LotusTask.values());

    @Option(names = "--state", paramLabel = "DIR", description = "Keeps each call until the miner has its result.")
    private @Nullable Path state;

    @Option(
            names = "--tasks",
            paramLabel = "N",
            description = "How many tasks of each kind it takes at once (default: 4, for one card).")
    private int tasks = 4;

    @Option(names = "--name", paramLabel = "NAME", description = "In the miner's lists (default: the host's name).")
    private @Nullable String name;

    @Override
    protected void run() throws IOException, InterruptedException {
        LotusWorker.Setup setup = setup();
        CompletableFuture<Integer> status = new CompletableFuture<>();
        try (DaemonLink daemon = options.link();
                StandardError log = StandardError.detach()) {
            options.startLog();
            LotusWorker worker = new LotusWorker(setup, System.getenv(), daemon);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> onSignal(worker, status), "signal"));
            Sighup.handle(() -> {});
            worker.run();
            log.flush();
            status.complete(0);
        } finally {
            status.complete(1);
        }
    }

    private LotusWorker.Setup setup() throws IOException {
        require(tasks >= 1 && tasks <= MAX_TASKS, "--tasks must be from 1 to " + MAX_TASKS);
        require(!kinds.isEmpty(), "--kinds must name porep, snap or both");
        require(listen instanceof Address.Tcp, "--listen must be HOST:PORT, since the miner calls over TCP");
        require(state != null, "--state must name a directory, which keeps the calls through a restart");
        return new LotusWorker.Setup(
                (Address.Tcp) listen,
                Objects.requireNonNull(state),
                name != null
                        ? name
                        : Files.readString(Path.of("/proc/sys/kernel/hostname")).strip(),
                tasks,
                Set.copyOf(kinds),
                Optional.ofNullable(announce));
    }

    static final class Announced extends Converters.Parsing<RpcUrl> {
        Announced() {
            super(RpcUrl::announced);
        }
    }

    static final class Kind extends Converters.Parsing<LotusTask> {
        Kind() {
            super(text -> switch (Spellings.kind(text)) {
                case POREP -> LotusTask.COMMIT;
                case SNAP -> LotusTask.UPDATE;
                case WINDOW_POST, WINNING_POST ->
                    throw new IllegalArgumentException(
                            "the worker takes porep (C2) and snap (PR2), not '" + text + "'");
            });
        }
    }

    private static void onSignal(LotusWorker worker, CompletableFuture<Integer> status) {
        if (!status.isDone()) {
            worker.stop();
            Runtime.getRuntime().halt(status.join());
        }
    }
}
