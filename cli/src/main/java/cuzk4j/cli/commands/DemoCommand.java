package cuzk4j.cli.commands;

import cuzk.v1.AwaitProofResponse;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.command.options.CircuitIds;
import cuzk4j.command.options.FilledOption;
import cuzk4j.command.options.KeyFormOptions;
import cuzk4j.command.options.ParameterOptions;
import cuzk4j.command.session.BackendKind;
import cuzk4j.command.session.ProofCheck;
import cuzk4j.command.session.SampleRequests;
import cuzk4j.command.session.Session;
import cuzk4j.command.terminal.CommandFailure;
import cuzk4j.command.terminal.Progress;
import cuzk4j.command.terminal.Subcommand;
import cuzk4j.command.terminal.Table;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.model.SectorSize;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.groth16.Verifier;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import cuzk4j.server.config.Config;
import cuzk4j.support.CacheDirectory;
import cuzk4j.support.Units;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "demo",
        description = "Prove and verify a sample sector, with test parameters and a daemon in this process.")
public final class DemoCommand extends Subcommand {
    private static final CircuitId SMALL = new CircuitId(ProofKind.POREP, SectorSize.KIB_2);

    @Parameters(
            paramLabel = "ID",
            arity = "0..1",
            completionCandidates = CircuitIds.class,
            description =
                    "Default: the largest PoRep that the card and the host have room for, or porep-2k on the CPU.")
    private @Nullable CircuitId wanted;

    @Option(names = "--backend", paramLabel = "cuda|cpu", description = "Default: a card if there is one.")
    private @Nullable BackendKind backendKind;

    @Mixin
    private KeyFormOptions keyForm;

    @Mixin
    private FilledOption filled;

    @Override
    protected void run() throws IOException {
        Config config = Config.defaults(keyForm.addedTo(Session.embeddedSettings()));
        BackendKind backend = BackendKind.choose(backendKind, err());
        Optional<CircuitId> onCard =
                backend == BackendKind.CUDA && wanted == null ? largestOnCard(config) : Optional.empty();
        if (backendKind == null && backend == BackendKind.CUDA && wanted == null && onCard.isEmpty()) {
            err().println("back end: cpu after all");
            backend = BackendKind.CPU;
        }
        CircuitId id = wanted != null ? wanted : onCard.orElse(SMALL);
        err().println("proving a sample of " + id + " with test parameters, whose proofs the chain would refuse");
        CompletableFuture<SubmitProofRequest> sample =
                CompletableFuture.supplyAsync(() -> SampleRequests.numbered(id, id.sectors(), 0, filled.percent()));
        ParameterStore store = parameters(id, backend);
        try (Session session = Session.embedded(config, backend, store, false, err())) {
            double loading = session.preload(id);
            SubmitProofRequest request = showing("making the sample", sample::join);
            AwaitProofResponse answer = session.prove(request);
            ProofCheck.fault(request, answer, new Verifier(store.verifyingKey(id)))
                    .ifPresent(fault -> {
                        throw new CommandFailure("the proof is wrong: " + fault);
                    });
            boolean prepared =
                    session.circuitOf(answer).filter(Session::isPrepared).isPresent();
            String circuit = "%s, %d x %d constraints"
                    .formatted(id, id.partitions(), id.circuit().constraints());
            Table table = new Table().row("circuit", circuit);
            if (FilledOption.mattersTo(id.kind())) {
                table.row("filled", filled.percent() + "%");
            }
            out().print(table.row("back end", session.cardNames())
                    .row("key", prepared ? "prepared" : "plain")
                    .row("request", Units.bytes(request.getSerializedSize()))
                    .row("loading parameters", Units.seconds(loading))
                    .row("witnesses", Units.seconds(answer.getSynthesisMs() / 1e3))
                    .row("proving", Units.seconds(answer.getGpuComputeMs() / 1e3))
                    .row("request to answer", Units.seconds(answer.getTotalMs() / 1e3))
                    .row("proof", answer.getProof().size() + " bytes, verified"));
        }
    }

    /** The largest PoRep whose bases fit the card and the host. Empty if the card is too small for any. */
    private Optional<CircuitId> largestOnCard(Config config) throws IOException {
        try (Progress _ = Progress.start(err(), "looking at the card");
                Backend card = BackendKind.CUDA.openFirst(config)) {
            return DemoSize.largest(card, config.engine(), DemoSize.availableMemory(), err());
        } catch (InsufficientMemoryException e) {
            err().println(e.getMessage());
            return Optional.empty();
        }
    }

    /** A card makes parameters faster than a disk can read them, but the CPU takes minutes. */
    private ParameterStore parameters(CircuitId id, BackendKind backend) throws IOException {
        ParameterStore seeded = ParameterOptions.seeded(DemoFiles.SEED);
        Optional<Path> cache = backend == BackendKind.CPU ? CacheDirectory.writable("demo") : Optional.empty();
        if (cache.isEmpty()) {
            return seeded;
        }
        return DemoFiles.keep(id, cache.get(), err()).orElse(seeded);
    }
}
