package cuzk4j.cli.doctor;

import cuzk.v1.AwaitProofResponse;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.cli.options.DaemonOptions;
import cuzk4j.cli.options.KindOptions;
import cuzk4j.cli.session.BackendKind;
import cuzk4j.cli.session.MetricsReading;
import cuzk4j.cli.session.ProofCheck;
import cuzk4j.cli.session.SampleRequests;
import cuzk4j.cli.session.Session;
import cuzk4j.cli.terminal.CommandFailure;
import cuzk4j.cli.terminal.Progress;
import cuzk4j.cli.terminal.Subcommand;
import cuzk4j.cli.terminal.Units;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.SectorSize;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.groth16.Verifier;
import cuzk4j.server.config.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "doctor",
        description = "Check that this host, or the daemon at --addr, can prove. Each fault comes with its remedy.")
public final class DoctorCommand extends Subcommand {
    @Option(
            names = {"--size", "--sector-size"},
            paramLabel = "SIZE",
            split = ",",
            description = "The sector sizes to check (default: 32g).")
    private List<SectorSize> sizes = List.of(SectorSize.GIB_32);

    @Mixin
    private KindOptions kinds;

    @Option(names = "--digests", description = "Also hash the whole parameter files, which takes minutes.")
    private boolean digests;

    @Option(names = "--prove", description = "Also prove and verify a sample of each kind.")
    private boolean prove;

    @Mixin
    private DaemonOptions daemon;

    @Override
    protected void run() throws IOException {
        Findings findings = new Findings(out());
        if (findings.check("config", "correct it; docs/configuration.md lists the keys", this::configIsValid)) {
            examine(daemon.config(), findings);
        }
        if (findings.faults() > 0) {
            throw new CommandFailure(findings.faults() == 1 ? "1 check failed" : findings.faults() + " checks failed");
        }
    }

    private String configIsValid() {
        return "valid, listening on " + daemon.config().listen();
    }

    private void examine(Config config, Findings findings) throws IOException {
        config.notes().forEach(note -> findings.warning("config", note.text()));
        List<CircuitId> circuits = sizes.stream()
                .distinct()
                .flatMap(size -> kinds.circuits(size).stream())
                .toList();
        ParameterStore store = daemon.store();
        if (store.isTest()) {
            findings.warning("parameters", "test parameters are allowed, whose proofs the chain refuses");
        }
        boolean cardsWork;
        if (daemon.isRemote()) {
            cardsWork = findings.check("daemon", "start it, or read its log", () -> askDaemon(circuits));
        } else {
            HostChecks.run(config, findings);
            cardsWork = new CardChecks(config, circuits, findings).run(daemon.backendOr(BackendKind.CUDA));
        }
        List<CircuitId> usable = circuits.stream()
                .filter(id -> findings.check(id.toString(), fetchRemedy(id), () -> parameters(store, id)))
                .toList();
        if (prove && cardsWork && !usable.isEmpty()) {
            try (Session session = daemon.open(Map.of())) {
                for (CircuitId id : usable) {
                    findings.check(
                            id.toString(),
                            "do not switch to cuzk4j yet; run doctor --digests, and report this message",
                            () -> prove(session, store, id));
                }
            }
        }
    }

    private String askDaemon(List<CircuitId> circuits) throws IOException {
        try (Session session = daemon.open(Map.of())) {
            MetricsReading metrics = session.metrics();
            Map<String, Double> cards = metrics.sumsBy("cuzk_card_up", "card");
            List<String> faults = Stream.concat(
                            cards.entrySet().stream()
                                    .filter(up -> up.getValue() == 0)
                                    .map(up -> "card " + up.getKey() + " is taken out"),
                            circuits.stream()
                                    .filter(id -> metrics.where("circuit", id.toString())
                                                    .sum("cuzk_circuit_unavailable")
                                            > 0)
                                    .map(id -> "it cannot serve " + id))
                    .toList();
            if (!faults.isEmpty()) {
                throw new CommandFailure(String.join("; ", faults));
            }
            return "answers, with " + session.cardNames();
        }
    }

    private static String fetchRemedy(CircuitId id) {
        return "name the files' directory with srs.param_cache, or run: cuzk4j fetch-params %s --kinds %s"
                .formatted(id.size().id(), id.kind().id());
    }

    /** A running daemon reads its own files, and this process needs only the key to judge its proofs. */
    private String parameters(ParameterStore store, CircuitId id) throws IOException {
        if (store.isSeeded()) {
            return "parameters come from the seed";
        }
        if (daemon.isRemote() && !digests) {
            store.verifyingKey(id);
            return "its verifying key is here";
        }
        fail(store.problem(id));
        Path file = store.locate(id).orElseThrow();
        long bytes = Files.size(file);
        if (digests) {
            try (Progress progress = Progress.start(err(), "hashing the parameters of " + id)) {
                fail(store.digestProblem(id, done -> progress.fraction((double) done / bytes)));
            }
        }
        String trust = store.isTest() ? "test parameters" : digests ? "Filecoin's digest" : "Filecoin's key";
        return "%s in %s, with %s".formatted(Units.bytes(bytes), file.getParent(), trust);
    }

    /** The sample is a new one each time, since a daemon would answer an old one from its kept results. */
    private String prove(Session session, ParameterStore store, CircuitId id) {
        int number = ThreadLocalRandom.current().nextInt(1 << 20);
        SubmitProofRequest sample =
                showing("making a sample of " + id, () -> SampleRequests.numbered(id, id.sectors(), number));
        session.preload(id);
        AwaitProofResponse answer = session.prove(sample);
        fail(ProofCheck.fault(sample, answer, new Verifier(store.verifyingKey(id))));
        session.makeRoom(id);
        return "a sample is proved in %s, and its proof verifies".formatted(Units.seconds(answer.getTotalMs() / 1e3));
    }

    private static void fail(Optional<String> problem) {
        if (problem.isPresent()) {
            throw new CommandFailure(problem.get());
        }
    }
}
