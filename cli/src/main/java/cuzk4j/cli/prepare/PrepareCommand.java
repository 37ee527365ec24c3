package cuzk4j.cli.prepare;

import cuzk4j.command.options.CircuitIds;
import cuzk4j.command.options.ConfigOptions;
import cuzk4j.command.options.ParameterOptions;
import cuzk4j.command.session.BackendKind;
import cuzk4j.command.terminal.CommandFailure;
import cuzk4j.command.terminal.Progress;
import cuzk4j.command.terminal.Subcommand;
import cuzk4j.cuda.prepare.CudaArithmetic;
import cuzk4j.engine.model.Setting;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.groth16.KeyFormat;
import cuzk4j.groth16.ParameterException;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.CardId;
import cuzk4j.groth16.params.ParameterFile;
import cuzk4j.groth16.params.PreparedFile;
import cuzk4j.groth16.params.SeededSrs;
import cuzk4j.groth16.prepare.CpuArithmetic;
import cuzk4j.groth16.prepare.Payoff;
import cuzk4j.groth16.prepare.PointArithmetic;
import cuzk4j.groth16.prepare.Preparation;
import cuzk4j.groth16.prepare.SeededPreparation;
import cuzk4j.math.Workers;
import cuzk4j.server.config.Config;
import cuzk4j.support.FilePaths;
import cuzk4j.support.Units;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "prepare",
        description = "Derive a circuit's prepared key from its .params file. It makes PoRep and SnapDeals faster,"
                + " and a running daemon takes it up by itself. An interrupted run goes on where it stopped.")
public final class PrepareCommand extends Subcommand {
    @Parameters(
            paramLabel = "ID",
            arity = "1..*",
            completionCandidates = CircuitIds.class,
            description = "Such as porep-32g.")
    private List<CircuitId> ids = List.of();

    @Option(names = "--check", description = "Only check the key that is there, such as a copy from another host.")
    private boolean checkOnly;

    @Option(
            names = "--work",
            paramLabel = "DIR",
            description = "Where the work files go (default: beside the prepared key).")
    private @Nullable Path work;

    @Option(names = "--restart", description = "Begin anew, whatever an earlier run has left or finished.")
    private boolean restart;

    @Option(names = "--backend", paramLabel = "cuda|cpu", description = "Default: a card if there is one.")
    private @Nullable BackendKind backendKind;

    @Mixin
    private ParameterOptions parameters;

    @Mixin
    private ConfigOptions configOptions;

    @Override
    protected void run() {
        require(!checkOnly || (!restart && work == null), "--check writes nothing, so it takes no --restart or --work");
        Config config = configOptions.load(err());
        ParameterStore found = parameters.store(config);
        Path folder = config.engine().get(Setting.PREPARED_DIRECTORY).orElse(null);
        ParameterStore store = folder == null ? found : found.withPreparedDirectory(folder);
        // A missing file of the last circuit should not show only after the first has taken its minutes.
        ids.forEach(id -> store.problem(id).ifPresent(problem -> {
            throw new CommandFailure(problem);
        }));
        BackendKind backend = BackendKind.choose(backendKind, err());
        for (CircuitId id : ids) {
            showing("compiling " + id, id::circuit);
            try (ParameterFile original = store.openFile(id)) {
                Job job = new Job(id, original, backend, config, err());
                if (checkOnly) {
                    job.check(
                            store.preparedFiles(id).stream().findFirst().orElseGet(() -> store.preparedTarget(id)),
                            out());
                } else {
                    out().println(job.make(store, work, restart));
                }
            }
        }
    }

    /** The work on one circuit. */
    private record Job(CircuitId id, ParameterFile original, BackendKind backend, Config config, PrintWriter err) {
        void check(Path file, PrintWriter out) {
            KeyFormat format = PreparedFile.inspect(file, original.verifyingKey());
            withPreparation((preparation, log) -> preparation.check(file, log));
            out.println(file + " is right");
            double saving = Payoff.of(id.circuit()).savingOver(format);
            if (saving > 0) {
                err.println(adviceToDeriveAgain(id.toString(), saving));
            }
        }

        /** Returns the key's file. */
        Path make(ParameterStore store, @Nullable Path work, boolean restart) {
            Path target = store.preparedTarget(id);
            if (!restart && isWorthKeeping(target)) {
                err.println(id + " is prepared already");
            } else {
                requireWritable(target);
                err.println(id + ": " + describe(Payoff.of(id.circuit())));
                if (store.isSeeded()) {
                    writeFromSeed(((SeededSrs) store.open(id)).trapdoor(), target);
                } else {
                    Path workParent = work == null ? FilePaths.directoryOf(target) : work;
                    withPreparation((preparation, log) -> preparation.run(target, workParent, restart, log));
                }
            }
            return target;
        }

        private boolean isWorthKeeping(Path file) {
            if (!Files.exists(file)) {
                return false;
            }
            try {
                KeyFormat format = PreparedFile.inspect(file, original.verifyingKey());
                if (Payoff.of(id.circuit()).savingOver(format) > 0) {
                    err.println("%s has format %d. It stays in use until a key of format %d has taken its place"
                            .formatted(file, format.version(), KeyFormat.NEWEST.version()));
                    return false;
                }
                try (Progress _ = Progress.start(err, "reading " + file)) {
                    PreparedFile.requireIntact(file, original.verifyingKey(), Workers.common());
                }
                return true;
            } catch (ParameterException e) {
                err.println(e.getMessage() + ". It will be replaced");
                return false;
            }
        }

        private void withPreparation(BiConsumer<Preparation, StageLog> action) {
            try (PointArithmetic arithmetic = openArithmetic();
                    StageLog log = new StageLog(err, id)) {
                action.accept(new Preparation(id.circuit(), original, arithmetic, Workers.common()), log);
            }
        }

        private PointArithmetic openArithmetic() {
            CardId card = backend.firstUsable(config).id();
            return backend == BackendKind.CPU
                    ? new CpuArithmetic(Workers.common())
                    : new CudaArithmetic(card.ordinal(), id.circuit().logDomain());
        }

        private void writeFromSeed(Trapdoor trapdoor, Path target) {
            try (Backend opened = backend.openFirst(config);
                    Progress progress = Progress.start(err, id + ": from the seed")) {
                SeededPreparation.write(
                        opened, id.circuit(), trapdoor, original.verifyingKey(), target, progress::fraction);
            }
        }
    }

    /** For a key of an older format. {@code saving} is {@link Payoff#savingOver} it. */
    public static String adviceToDeriveAgain(String id, double saving) {
        return "the prepared key of %s has an older format. Deriving it again would save about %d%% of the card's"
                        .formatted(id, Math.round(100 * saving))
                + " time on a sector of zeros: cuzk4j prepare " + id;
    }

    private static String describe(Payoff payoff) {
        String gain = "the prepared key takes %s, and saves an estimated %d%% of a proof's time"
                .formatted(Units.bytes(payoff.fileBytes()), Math.round(100 * (1 - payoff.timeRatio())));
        return payoff.pays()
                ? gain + ", or %d%% on a sector of zeros".formatted(Math.round(100 * (1 - payoff.usualTimeRatio())))
                : gain + ", which is hardly worth it";
    }

    private static void requireWritable(Path target) {
        Path folder = FilePaths.directoryOf(target);
        if (Files.exists(folder) && !Files.isWritable(folder)) {
            throw new CommandFailure("cannot write to " + folder + ". Set srs.prepared_dir in the configuration to a"
                    + " folder that this user can write and the daemon can read");
        }
    }
}
