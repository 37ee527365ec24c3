package cuzk4j.cli.commands;

import cuzk.v1.AwaitProofResponse;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.cli.options.CircuitIds;
import cuzk4j.cli.options.ParameterOptions;
import cuzk4j.cli.session.BackendKind;
import cuzk4j.cli.session.ProofCheck;
import cuzk4j.cli.session.SampleRequests;
import cuzk4j.cli.session.Session;
import cuzk4j.cli.terminal.CommandFailure;
import cuzk4j.cli.terminal.Subcommand;
import cuzk4j.cli.terminal.Table;
import cuzk4j.cli.terminal.Units;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.model.SectorSize;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.Verifier;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.groth16.params.ParameterFile;
import cuzk4j.groth16.params.SeededSrs;
import cuzk4j.r1cs.Witness;
import cuzk4j.server.config.Config;
import cuzk4j.support.CacheDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "demo",
        description = "Prove and verify a sample sector, with test parameters and a daemon in this process.")
public final class DemoCommand extends Subcommand {
    private static final CircuitId FULL_SIZE = new CircuitId(ProofKind.POREP, SectorSize.GIB_32);
    private static final CircuitId SMALL = new CircuitId(ProofKind.POREP, SectorSize.KIB_2);
    private static final long SEED = 0;
    private static final long MOST_CACHED_BYTES = 2L << 30;

    @Parameters(
            paramLabel = "ID",
            arity = "0..1",
            completionCandidates = CircuitIds.class,
            description = "Default: porep-32g where a card has room for it, and porep-2k elsewhere.")
    private @Nullable CircuitId wanted;

    @Option(names = "--backend", paramLabel = "cuda|cpu", description = "Default: a card if there is one.")
    private @Nullable BackendKind backendKind;

    @Override
    protected void run() throws IOException {
        Config config = Config.defaults(Session.embeddedSettings());
        BackendKind backend = BackendKind.choose(backendKind, err());
        if (backendKind == null && backend == BackendKind.CUDA && isTooSmall(config)) {
            backend = BackendKind.CPU;
        }
        CircuitId id = wanted != null ? wanted : backend == BackendKind.CUDA && hasRoom(config) ? FULL_SIZE : SMALL;
        err().println("proving a sample of " + id + " with test parameters, whose proofs the chain would refuse");
        CompletableFuture<SubmitProofRequest> sample =
                CompletableFuture.supplyAsync(() -> SampleRequests.numbered(id, id.sectors(), 0));
        ParameterStore store =
                backend == BackendKind.CPU ? cachedParameters(id, config) : ParameterOptions.seeded(SEED);
        try (Session session = Session.embedded(config, backend, store, false, err())) {
            double loading = session.preload(id);
            SubmitProofRequest request = showing("making the sample", sample::join);
            AwaitProofResponse answer = session.prove(request);
            ProofCheck.fault(request, answer, new Verifier(store.verifyingKey(id)))
                    .ifPresent(fault -> {
                        throw new CommandFailure("the proof is wrong: " + fault);
                    });
            out().print(new Table()
                    .row(
                            "circuit",
                            "%s, %d x %d constraints"
                                    .formatted(id, id.partitions(), id.circuit().constraints()))
                    .row("back end", session.cardNames())
                    .row("request", Units.bytes(request.getSerializedSize()))
                    .row("loading parameters", Units.seconds(loading))
                    .row("witnesses", Units.seconds(answer.getSynthesisMs() / 1e3))
                    .row("proving", Units.seconds(answer.getGpuComputeMs() / 1e3))
                    .row("request to answer", Units.seconds(answer.getTotalMs() / 1e3))
                    .row("proof", answer.getProof().size() + " bytes, verified"));
        }
    }

    private boolean isTooSmall(Config config) {
        try (Backend _ = BackendKind.CUDA.openFirst(config)) {
            return false;
        } catch (InsufficientMemoryException e) {
            err().println("back end: cpu after all. " + e.getMessage());
            return true;
        }
    }

    /** What does not fit the card is streamed from the host, so the host must have room for that. */
    private boolean hasRoom(Config config) {
        return showing("looking at the card", () -> {
            try (Backend card = BackendKind.CUDA.openFirst(config)) {
                long streamed = card.plan(FULL_SIZE.circuit(), new SeededSrs(Trapdoor.fromSeed(0)), Lane.BULK)
                        .hostBytes();
                long witnesses = FULL_SIZE.partitions() * Witness.bytes(FULL_SIZE.circuit());
                return streamed + witnesses <= config.engine().workingBytes();
            } catch (InsufficientMemoryException _) {
                return false;
            }
        });
    }

    /** A card makes parameters faster than a disk can read them, but the CPU takes minutes. */
    private ParameterStore cachedParameters(CircuitId id, Config config) throws IOException {
        Optional<Path> cache = CacheDirectory.writable("demo");
        long bytes = ParameterFile.bytes(id.circuit());
        if (cache.isEmpty() || bytes > MOST_CACHED_BYTES) {
            return ParameterOptions.seeded(SEED);
        }
        ParameterStore files = ParameterStore.testFiles(List.of(cache.get()));
        if (files.problem(id).isPresent()) {
            if (Files.getFileStore(cache.get()).getUsableSpace() < 2 * bytes) {
                return ParameterOptions.seeded(SEED);
            }
            err().println("keeping " + Units.bytes(bytes) + " of parameters in " + cache.get() + " for the next run");
            try (Backend cpu = BackendKind.CPU.openFirst(config)) {
                SetupCommand.write(id, SEED, cache.get(), cpu, err());
            }
        }
        return files;
    }
}
