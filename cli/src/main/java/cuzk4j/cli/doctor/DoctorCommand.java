package cuzk4j.cli.doctor;

import cuzk.v1.AwaitProofResponse;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.cli.doctor.CardChecks.Tested;
import cuzk4j.cli.doctor.PlanChecks.Placed;
import cuzk4j.command.options.DaemonOptions;
import cuzk4j.command.options.KindOptions;
import cuzk4j.command.options.PackagedService;
import cuzk4j.command.session.BackendKind;
import cuzk4j.command.session.ProofCheck;
import cuzk4j.command.session.SampleRequests;
import cuzk4j.command.session.Session;
import cuzk4j.command.terminal.CommandFailure;
import cuzk4j.command.terminal.Subcommand;
import cuzk4j.engine.model.KindPolicy;
import cuzk4j.engine.model.Setting;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.SampleOptions;
import cuzk4j.filecoin.model.SectorSize;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.groth16.Verifier;
import cuzk4j.groth16.params.ParameterFile;
import cuzk4j.protocol.Address;
import cuzk4j.server.config.Config;
import cuzk4j.support.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "doctor",
        description = "Check this host and measure its sectors a day, check the daemon at --addr, or plan a machine.")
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

    @Option(names = "--no-speed", description = "Do not measure sectors a day, which takes the card for some seconds.")
    private boolean noSpeed;

    @Option(
            names = "--user",
            paramLabel = "NAME",
            description = "Who will run the daemon (default: you, or cuzk4j with the service's configuration).")
    private @Nullable String user;

    @Option(
            names = "--curio-user",
            paramLabel = "NAME",
            description = "Who must be able to open the socket (default: the user of a running curio).")
    private @Nullable String curioUser;

    @Option(
            names = "--partitions",
            paramLabel = "N",
            description = "WindowPoSt partitions in the fullest deadline (default: 1).")
    private int partitions = 1;

    @Mixin
    private MachineOptions machine;

    @Mixin
    private DaemonOptions daemon;

    @Override
    protected void run() throws IOException {
        require(partitions >= 1, "--partitions must be at least 1");
        Long card = machine.cardBytes;
        require(card != null || machine.hostBytes == null, "--host-memory needs --card-memory");
        require(
                card == null || !(prove || digests || daemon.isRemote()),
                "--card-memory plans for another machine: leave out --prove, --digests and --addr");
        Findings findings = new Findings(out());
        if (findings.check(
                "config", "correct it; docs/configuration.md lists the keys", () -> origin(config(Map.of())))) {
            Config config = config(Map.of());
            configNotes(config, findings);
            if (card == null) {
                examine(config, findings);
            } else {
                DiskChecks disks = new DiskChecks(config.engine(), partitions, findings);
                new Planning(config, plans(config, findings), disks, findings)
                        .run(circuits(config), card, machine.diskSpeed);
            }
        }
        if (findings.faults() > 0) {
            throw new CommandFailure(findings.faults() == 1 ? "1 check failed" : findings.faults() + " checks failed");
        }
    }

    private Config config(Map<String, String> fixed) {
        return daemon.config(fixed, machine.host());
    }

    private static String origin(Config config) {
        return config.file().map(file -> file + " is valid").orElse("no file is read, so the defaults apply");
    }

    private void configNotes(Config config, Findings findings) {
        Optional<Path> missing = config.missingFile();
        for (Config.Note note : config.notes()) {
            if (!note.warning()) {
                findings.note("config", note.text());
            } else if (missing.isPresent()
                    && note.text().startsWith(missing.get().toString())) {
                findings.warning("config", note.text(), "correct the path, or write the file");
            } else {
                findings.warning("config", note.text(), "correct the key, or remove it");
            }
        }
        if (config.file().isEmpty() && missing.isEmpty() && Files.exists(PackagedService.HERE.config())) {
            findings.note("config", "to check the service, give -c " + PackagedService.HERE.config());
        }
    }

    /** Unless the user chooses, also those that the daemon would load at its start. */
    private List<CircuitId> circuits(Config config) {
        boolean chosen = isGiven("--size") || isGiven("--kinds");
        return Stream.concat(
                        sizes.stream().flatMap(size -> kinds.circuits(size).stream()),
                        chosen ? Stream.empty() : config.engine().get(Setting.PRELOAD).stream())
                .distinct()
                .toList();
    }

    private PlanChecks plans(Config config, Findings findings) {
        return new PlanChecks(config, budget -> config(Map.of("memory.total_budget", Long.toString(budget))), findings);
    }

    private void examine(Config config, Findings findings) throws IOException {
        ParameterStore store = daemon.store();
        if (store.isTest()) {
            findings.note("parameters", "test parameters are allowed, whose proofs the chain refuses");
        }
        Deployment deployment = Deployment.of(config.file(), user, curioUser);
        boolean computes = HostChecks.processor(findings);
        List<CircuitId> circuits = circuits(config);
        ParameterChecks parameters = new ParameterChecks(store, config, deployment, digests, findings, err());
        List<CircuitId> provable;
        if (daemon.isRemote()) {
            List<CircuitId> ready;
            try (Session session = daemon.open(Map.of())) {
                ready = new DaemonChecks(circuits, findings).run(session.client());
            }
            provable = circuits.stream()
                    .filter(id -> computes && (digests ? parameters.plain(id) : !prove || parameters.verifyingKey(id)))
                    .filter(ready::contains)
                    .toList();
            if (prove && ready.size() < circuits.size()) {
                findings.fault(
                        "proof",
                        "the daemon cannot prove every circuit that was asked for",
                        "see above, or choose others with --size and --kinds");
            }
        } else {
            HostChecks.run(config, deployment, findings);
            // A trial with test parameters and no address of its own says nothing about Curio's socket.
            if (!store.isTest() || !config.listen().equals(new Address.Unix(PackagedService.HERE.socket()))) {
                new ListenChecks(deployment, findings).run(config);
            }
            provable = computes ? examineCircuits(config, store, parameters, deployment, findings) : List.of();
        }
        if (prove && !provable.isEmpty()) {
            proveSamples(provable, store, findings);
        }
    }

    /** Returns the circuits that have their parameters, if the cards have no fault. */
    private List<CircuitId> examineCircuits(
            Config config, ParameterStore store, ParameterChecks parameters, Deployment deployment, Findings findings) {
        List<CircuitId> usable = new ArrayList<>();
        Set<CircuitId> prepared = new HashSet<>();
        for (CircuitId id : circuits(config)) {
            if (parameters.plain(id)) {
                usable.add(id);
                if (parameters.prepared(id)) {
                    prepared.add(id);
                }
            }
        }
        int faults = findings.faults();
        BackendKind backend = daemon.backendOr(BackendKind.CUDA);
        CardChecks checks = new CardChecks(
                backend, config, circuits(config), prepared, store.isSeeded(), plans(config, findings), findings);
        List<Tested> cards = checks.run(deployment.daemon());
        boolean cardsWork = findings.faults() == faults;
        DiskChecks disks = new DiskChecks(config.engine(), partitions, findings);
        // The largest file gives the truest speed.
        cards.stream()
                .flatMap(card -> card.plan().stream())
                .filter(placed -> usable.contains(placed.id()))
                .sorted(Comparator.comparingLong((Placed placed) ->
                                ParameterFile.bytes(placed.id().circuit()))
                        .reversed())
                .forEach(placed -> store.locate(placed.id()).ifPresent(file -> disks.time(placed, file)));
        if (!noSpeed && backend == BackendKind.CUDA) {
            Long told = machine.diskSpeed;
            new SpeedChecks(
                            circuits(config).stream()
                                    .filter(id -> !KindPolicy.of(id.kind()).deadline())
                                    .toList(),
                            config.engine(),
                            id -> told == null ? disks.speedFor(id, store) : OptionalDouble.of((double) told),
                            findings,
                            err())
                    .run(cards);
        }
        return cardsWork ? usable : List.of();
    }

    private void proveSamples(List<CircuitId> circuits, ParameterStore store, Findings findings) throws IOException {
        try (Session session = daemon.open(Map.of())) {
            for (CircuitId id : circuits) {
                findings.check(
                        id.toString(),
                        "do not switch to cuzk4j yet; run doctor --digests, and report this message",
                        () -> prove(session, store, id));
            }
        }
    }

    /** The sample is a new one each time, since a daemon would answer an old one from its kept results. */
    private String prove(Session session, ParameterStore store, CircuitId id) {
        int number = ThreadLocalRandom.current().nextInt(1 << 20);
        SubmitProofRequest sample = showing(
                "making a sample of " + id,
                () -> SampleRequests.numbered(id, id.sectors(), number, SampleOptions.FULL));
        session.preload(id);
        AwaitProofResponse answer = session.prove(sample);
        ProofCheck.fault(sample, answer, new Verifier(store.verifyingKey(id))).ifPresent(fault -> {
            throw new CommandFailure(fault);
        });
        session.makeRoom(id);
        return "a sample is proved in %s, and its proof verifies".formatted(Units.seconds(answer.getTotalMs() / 1e3));
    }
}
