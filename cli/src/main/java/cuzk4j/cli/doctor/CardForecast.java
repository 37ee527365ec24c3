package cuzk4j.cli.doctor;

import static java.util.Objects.requireNonNull;

import cuzk4j.cli.doctor.PlanChecks.Placed;
import cuzk4j.cuda.driver.CudaOptions;
import cuzk4j.cuda.plan.Forecast;
import cuzk4j.engine.model.KindPolicy;
import cuzk4j.engine.scheduler.PlacementPolicy;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.groth16.backend.Footprint;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import cuzk4j.server.config.Config;
import cuzk4j.support.Units;
import java.util.List;
import java.util.Set;

/**
 * Asks the daemon's planner where the bases of parameter files would be, with all circuits in use at once.
 *
 * @param freeBytes what other programs leave of the card
 * @param totalBytes the card's memory
 * @param cards how many share the host
 */
record CardForecast(String subject, long freeBytes, long totalBytes, int cards, Config config, Findings findings) {
    static final String FREE_THE_CARD =
            "stop the program that nvidia-smi shows on the card; if it is the daemon, give --addr, or run: cuzk4j pause --release";

    /** Reports the circuits that the card is too small for, and places the others. */
    List<Placed> place(List<CircuitId> circuits, Set<CircuitId> prepared) {
        List<CircuitId> fitting =
                circuits.stream().filter(id -> fits(id, prepared)).toList();
        if (fitting.isEmpty()) {
            return List.of();
        }
        Forecast forecast = forecast(fitting, prepared);
        findings.ok(
                subject,
                "%s for scratch, and %s left to other programs"
                        .formatted(Units.bytes(forecast.scratchBytes()), Units.bytes(forecast.headroomBytes())));
        if (forecast.headroomBytes() < config.cardHeadroomBytes()) {
            findings.warning(
                    subject,
                    "proving needs part of the " + Units.bytes(config.cardHeadroomBytes()) + " of gpus.headroom",
                    "if Curio builds its trees on this card, give it another one");
        }
        return fitting.stream()
                .map(id -> new Placed(id, requireNonNull(forecast.footprints().get(id.circuit())), 0))
                .toList();
    }

    /** Where a circuit's bases would be while no other is in use. */
    Footprint alone(CircuitId id, boolean prepared) {
        return requireNonNull(forecast(List.of(id), prepared ? Set.of(id) : Set.of())
                .footprints()
                .get(id.circuit()));
    }

    private boolean fits(CircuitId id, Set<CircuitId> prepared) {
        try {
            forecast(List.of(id), prepared);
            return true;
        } catch (InsufficientMemoryException e) {
            findings.fault(id.toString(), String.valueOf(e.getMessage()), remedy(e));
            return false;
        }
    }

    /** Names each limit that would still be in the way once the others are gone. */
    private String remedy(InsufficientMemoryException shortage) {
        long cap = config.cardCapBytes() == 0 ? Long.MAX_VALUE : config.cardCapBytes();
        long needed = Math.min(cap, freeBytes) + shortage.shortfall();
        if (needed > totalBytes) {
            return "use a card with " + Math.ceilDiv(needed, 1 << 20) + " MiB or more"
                    + (cap < needed ? ", and remove gpus.memory_cap" : "");
        }
        String raise = "set gpus.memory_cap = \"" + Math.ceilDiv(needed, 1 << 20) + "MiB\" or more";
        return cap >= needed ? FREE_THE_CARD : freeBytes >= needed ? raise : raise + ", and " + FREE_THE_CARD;
    }

    private Forecast forecast(List<CircuitId> circuits, Set<CircuitId> prepared) {
        return Forecast.of(
                freeBytes,
                new CudaOptions(config.cardCapBytes(), config.cardHeadroomBytes()),
                PlacementPolicy.forecast(config.engine(), circuits, cards),
                circuits.stream()
                        .map(id -> new Forecast.Key(
                                id.circuit(),
                                prepared.contains(id),
                                KindPolicy.of(id.kind()).lane()))
                        .toList());
    }
}
