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

/**
 * Tests each card, and plans the circuits that it serves.
 *
 * @param prepared the circuits whose key is a prepared one
 */
record CardChecks(
        BackendKind kind,
        Config config,
        List<CircuitId> circuits,
        Set<CircuitId> prepared,
        boolean seeded,
        PlanChecks plans,
        Findings findings) {
    private static final Path CONTROL_DEVICE = Path.of("/dev/nvidiactl");

    /** A card that has proved the known answer, with the circuits that it serves and has room for. */
    record Tested(CardSpec spec, String name, CardForecast forecast, List<Placed> plan) {
        String subject() {
            return forecast.subject();
        }

        /** What other programs hold of it. */
        long othersBytes() {
            return forecast.totalBytes() - forecast.freeBytes();
        }
    }

    /** Returns the cards that have passed. The CPU counts as one. */
    List<Tested> run(Account user) {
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
        List<Tested> tested = new ArrayList<>();
        cards.forEach(card -> check(card, cards.size(), tested));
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

    private void check(CardSpec card, int cards, List<Tested> tested) {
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
                    served.forEach(id -> alone(backend, id).ifPresent(plan::add));
                } else {
                    plan.addAll(forecast.place(served, prepared));
                }
                tested.add(new Tested(card, info.name(), forecast, plan));
                return "%s with %s proves the known answer".formatted(info.name(), Units.bytes(info.totalBytes()));
            } catch (InsufficientMemoryException e) {
                throw new Fault(String.valueOf(e.getMessage()), moreMemory(e));
            }
        });
        plans.report(subject, plan);
    }

    private static long freeToUs(BackendInfo card) {
        return Math.min(card.totalBytes(), card.freeBytes() + card.reservedBytes() + Forecast.CONTEXT_BYTES);
    }

    /** For bases that cannot be left in a file: those of a seed, and all of the CPU's. */
    private Optional<Placed> alone(Backend backend, CircuitId id) {
        try {
            SeededSrs source = new SeededSrs(Trapdoor.fromSeed(0), prepared.contains(id));
            Footprint homes =
                    backend.plan(id.circuit(), source, KindPolicy.of(id.kind()).lane());
            return Optional.of(new Placed(id, homes, homes.hostBytes()));
        } catch (InsufficientMemoryException e) {
            findings.fault(id.toString(), String.valueOf(e.getMessage()), moreMemory(e));
            return Optional.empty();
        }
    }

    private String moreMemory(InsufficientMemoryException shortage) {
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
