package cuzk4j.cli.doctor;

import cuzk4j.cli.doctor.Findings.Fault;
import cuzk4j.cli.doctor.PlanChecks.Placed;
import cuzk4j.command.session.BackendKind;
import cuzk4j.cuda.driver.Cuda;
import cuzk4j.cuda.plan.Forecast;
import cuzk4j.engine.card.KnownAnswerTest;
import cuzk4j.engine.model.CardSpec;
import cuzk4j.engine.model.KindPolicy;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.BackendInfo;
import cuzk4j.groth16.backend.Footprint;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import cuzk4j.groth16.params.SeededSrs;
import cuzk4j.math.Workers;
import cuzk4j.server.config.Config;
import cuzk4j.support.Units;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Tests each card, and plans the circuits that it serves. */
final class CardChecks {
    private static final Path CONTROL_DEVICE = Path.of("/dev/nvidiactl");

    /** A card that has proved the known answer, with the circuits that it serves and has room for. */
    record Tested(CardSpec spec, String name, CardForecast forecast, List<CircuitId> fitting) {
        String subject() {
            return forecast.subject();
        }

        /** What other programs hold of it. */
        long othersBytes() {
            return forecast.totalBytes() - forecast.freeBytes();
        }
    }

    private final Config config;
    private final List<CircuitId> circuits;
    private final Set<CircuitId> prepared;
    private final boolean seeded;
    private final PlanChecks plans;
    private final Findings findings;
    private final List<Placed> placed = new ArrayList<>();
    private final List<Tested> tested = new ArrayList<>();

    /** {@code prepared} are the circuits whose key is a prepared one. */
    CardChecks(
            Config config,
            List<CircuitId> circuits,
            Set<CircuitId> prepared,
            boolean seeded,
            PlanChecks plans,
            Findings findings) {
        this.config = config;
        this.circuits = circuits;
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
        cards.forEach(card -> check(card, cards.size(), kind));
        for (CircuitId id : circuits) {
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

    /** After {@link #run}. The CPU is not among them. */
    List<Tested> tested() {
        return tested;
    }

    private static String driver(Account user) {
        int cards = Cuda.cards().size();
        if (Files.exists(CONTROL_DEVICE)
                && !user.obstacles(CONTROL_DEVICE, AccessMode.WRITE).isEmpty()) {
            throw new Fault(
                    user.name() + " cannot open " + CONTROL_DEVICE,
                    "add " + user.name() + " to the group of that file");
        }
        return "CUDA %s, with %d %s".formatted(Cuda.driverVersion(), cards, cards == 1 ? "card" : "cards");
    }

    private void check(CardSpec card, int cards, BackendKind kind) {
        String subject = card.id().toString();
        List<CircuitId> served =
                circuits.stream().filter(id -> card.kinds().contains(id.kind())).toList();
        List<Placed> plan = new ArrayList<>();
        findings.check(subject, "see dmesg for the driver's errors, or leave this card out of gpus.devices", () -> {
            try (Backend backend = card.open().apply(Workers.common())) {
                KnownAnswerTest.run(backend);
                BackendInfo info = backend.info();
                CardForecast forecast =
                        new CardForecast(subject, freeToUs(info), info.totalBytes(), cards, config, findings);
                if (seeded || kind == BackendKind.CPU) {
                    served.forEach(id -> alone(backend, id, kind).ifPresent(plan::add));
                } else {
                    plan.addAll(forecast.place(served, prepared));
                }
                if (kind == BackendKind.CUDA) {
                    tested.add(new Tested(
                            card,
                            info.name(),
                            forecast,
                            plan.stream().map(Placed::id).toList()));
                }
                return "%s with %s proves the known answer".formatted(info.name(), Units.bytes(info.totalBytes()));
            } catch (InsufficientMemoryException e) {
                throw new Fault(String.valueOf(e.getMessage()), moreMemory(kind, e));
            }
        });
        plans.report(subject, plan);
        placed.addAll(plan);
    }

    private static long freeToUs(BackendInfo card) {
        return Math.min(card.totalBytes(), card.freeBytes() + card.reservedBytes() + Forecast.CONTEXT_BYTES);
    }

    /** For bases that cannot be left in a file: those of a seed, and all of the CPU's. */
    private Optional<Placed> alone(Backend backend, CircuitId id, BackendKind kind) {
        try {
            SeededSrs source = new SeededSrs(Trapdoor.fromSeed(0), prepared.contains(id));
            Footprint homes =
                    backend.plan(id.circuit(), source, KindPolicy.of(id.kind()).lane());
            return Optional.of(new Placed(id, homes, homes.hostBytes()));
        } catch (InsufficientMemoryException e) {
            findings.fault(id.toString(), String.valueOf(e.getMessage()), moreMemory(kind, e));
            return Optional.empty();
        }
    }

    private String moreMemory(BackendKind kind, InsufficientMemoryException shortage) {
        String more = Units.bytes(shortage.shortfall()) + " more";
        if (kind == BackendKind.CPU) {
            return "use a card, or a host with " + more;
        }
        if (shortage.isTransient()) {
            return CardForecast.FREE_THE_CARD;
        }
        return config.cardCapBytes() > 0 ? "remove gpus.memory_cap" : "use a card with " + more;
    }
}
