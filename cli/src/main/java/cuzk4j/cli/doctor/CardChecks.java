package cuzk4j.cli.doctor;

import cuzk4j.cli.doctor.Findings.Fault;
import cuzk4j.cli.doctor.PlanChecks.Placed;
import cuzk4j.cli.session.BackendKind;
import cuzk4j.cli.terminal.CommandFailure;
import cuzk4j.cli.terminal.Units;
import cuzk4j.cuda.driver.Cuda;
import cuzk4j.engine.card.KnownAnswerTest;
import cuzk4j.engine.model.CardSpec;
import cuzk4j.engine.model.Treatment;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.BackendInfo;
import cuzk4j.groth16.backend.Footprint;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import cuzk4j.groth16.params.SeededSrs;
import cuzk4j.math.Workers;
import cuzk4j.server.config.Config;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tests each card, and plans the circuits that it serves. */
final class CardChecks {
    private static final Path CONTROL_DEVICE = Path.of("/dev/nvidiactl");

    private final Config config;
    private final Map<CircuitId, Boolean> prepared;
    private final boolean seeded;
    private final PlanChecks plans;
    private final Findings findings;
    private final List<Placed> placed = new ArrayList<>();

    /** {@code prepared} has every circuit to plan, and says whether its key is a prepared one. */
    CardChecks(Config config, Map<CircuitId, Boolean> prepared, boolean seeded, PlanChecks plans, Findings findings) {
        this.config = config;
        this.prepared = prepared;
        this.seeded = seeded;
        this.plans = plans;
        this.findings = findings;
    }

    /** Returns what it placed, over all cards. */
    List<Placed> run(BackendKind kind, Account user) {
        if (kind == BackendKind.CUDA
                && !findings.check(
                        "driver",
                        "install the NVIDIA driver, 525 or later, and see that nvidia-smi lists the card",
                        () -> driver(user))) {
            return List.of();
        }
        List<CardSpec> cards = new ArrayList<>();
        findings.check("cards", "correct the key, or CUDA_VISIBLE_DEVICES", () -> {
            cards.addAll(kind.cards(config));
            return cards.size() + " in use";
        });
        for (int index = 0; index < cards.size(); index++) {
            check("card " + index, cards.get(index), cards.size(), kind);
        }
        for (CircuitId id : prepared.keySet()) {
            if (!cards.isEmpty()
                    && cards.stream().noneMatch(card -> card.kinds().contains(id.kind()))) {
                findings.fault(
                        id.toString(),
                        "no card serves it",
                        "add \"%s\" to a card in gpus.kinds, or leave it out of --kinds"
                                .formatted(id.kind().id()));
            }
        }
        return placed;
    }

    private static String driver(Account user) {
        if (Cuda.devices().isEmpty()) {
            throw new CommandFailure(BackendKind.whyNoCard());
        }
        if (Files.exists(CONTROL_DEVICE)
                && !user.obstacles(CONTROL_DEVICE, AccessMode.WRITE).isEmpty()) {
            throw new Fault(
                    user.name() + " cannot open " + CONTROL_DEVICE,
                    "add " + user.name() + " to the group of that file");
        }
        return "CUDA " + Cuda.driverVersion();
    }

    private void check(String subject, CardSpec card, int cards, BackendKind kind) {
        List<CircuitId> served = prepared.keySet().stream()
                .filter(id -> card.kinds().contains(id.kind()))
                .toList();
        List<Placed> plan = new ArrayList<>();
        findings.check(subject, "see dmesg for the driver's errors, or leave this card out of gpus.devices", () -> {
            try (Backend backend = card.open().apply(Workers.common())) {
                KnownAnswerTest.run(backend);
                served.forEach(id -> alone(backend, id).ifPresent(plan::add));
                BackendInfo info = backend.info();
                return "%s with %s proves the known answer".formatted(info.name(), Units.bytes(info.totalBytes()));
            } catch (InsufficientMemoryException e) {
                throw new Fault(String.valueOf(e.getMessage()), moreCardMemory(config, e));
            }
        });
        plans.report(subject, plan);
        placed.addAll(plan);
    }

    /** For bases that cannot be left in a file: those of a seed, and all of the CPU's. */
    private Optional<Placed> alone(Backend backend, CircuitId id) {
        try {
            SeededSrs source = new SeededSrs(Trapdoor.fromSeed(0), prepared.getOrDefault(id, false));
            Footprint homes =
                    backend.plan(id.circuit(), source, Treatment.of(id.kind()).lane());
            return Optional.of(new Placed(id, homes, homes.hostBytes()));
        } catch (InsufficientMemoryException e) {
            findings.fault(
                    id.toString(),
                    String.valueOf(e.getMessage()),
                    backend.info().kind().equals("cpu")
                            ? "use a card, or a host with more memory"
                            : moreCardMemory(config, e));
            return Optional.empty();
        }
    }

    static String moreCardMemory(Config config, InsufficientMemoryException shortage) {
        if (shortage.passing()) {
            return "stop the program that nvidia-smi shows on the card; if it is the daemon, give --addr";
        }
        return config.cardCapBytes() > 0
                ? "raise gpus.memory_cap by " + Units.bytes(shortage.shortfall()) + " or more, or remove it"
                : "use a card with " + Units.bytes(shortage.shortfall()) + " more free memory";
    }
}
