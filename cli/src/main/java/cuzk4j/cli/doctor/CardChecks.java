package cuzk4j.cli.doctor;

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
import cuzk4j.groth16.params.SeededSrs;
import cuzk4j.math.Workers;
import cuzk4j.r1cs.Witness;
import cuzk4j.server.config.Config;
import java.util.List;

/** Tests each card, and says where each circuit's bases would live if it had that card to itself. */
final class CardChecks {
    private static final String FREE_THE_CARD = "free the card's memory (a running daemon holds it: pass --addr),"
            + " raise gpus.memory_cap, or lower gpus.headroom";

    private final Config config;
    private final List<CircuitId> circuits;
    private final Findings findings;

    CardChecks(Config config, List<CircuitId> circuits, Findings findings) {
        this.config = config;
        this.circuits = circuits;
        this.findings = findings;
    }

    /** Returns whether every card works. */
    boolean run(BackendKind kind) {
        if (kind == BackendKind.CUDA
                && !findings.check(
                        "driver",
                        "install the NVIDIA driver, and see that nvidia-smi lists the card for this user",
                        CardChecks::driver)) {
            return false;
        }
        List<CardSpec> cards = kind.cards(config);
        boolean working = true;
        for (int index = 0; index < cards.size(); index++) {
            working &= check("card " + index, cards.get(index));
        }
        return working;
    }

    private static String driver() {
        if (Cuda.devices().isEmpty()) {
            throw new CommandFailure(BackendKind.whyNoCard());
        }
        return "CUDA " + Cuda.driverVersion();
    }

    private boolean check(String subject, CardSpec card) {
        String remedy = "if it lacks memory, " + FREE_THE_CARD + "; if it errs, leave it out of gpus.devices";
        return findings.check(subject, remedy, () -> {
            try (Backend backend = card.open().apply(Workers.common())) {
                KnownAnswerTest.run(backend);
                circuits.stream()
                        .filter(id -> card.kinds().contains(id.kind()))
                        .forEach(id -> findings.check(
                                id.toString(),
                                FREE_THE_CARD + "; if the host lacks memory, raise memory.total_budget",
                                () -> plan(subject, backend, id)));
                BackendInfo info = backend.info();
                return "%s with %s proves the known answer".formatted(info.name(), Units.bytes(info.totalBytes()));
            }
        });
    }

    private String plan(String card, Backend backend, CircuitId id) {
        Footprint bases = backend.plan(
                id.circuit(),
                new SeededSrs(Trapdoor.fromSeed(0)),
                Treatment.of(id.kind()).lane());
        long needed = bases.hostBytes() + Witness.bytes(id.circuit());
        long budget = config.engine().workingBytes();
        if (needed > budget) {
            throw new CommandFailure("on %s it needs %s of the host's memory, but the budget leaves %s"
                    .formatted(card, Units.bytes(needed), Units.bytes(budget)));
        }
        return "on %s: %s resident, %s streamed from the host"
                .formatted(card, Units.bytes(bases.deviceBytes()), Units.bytes(bases.hostBytes()));
    }
}
