package cuzk4j.cli.doctor;

import static java.util.Objects.requireNonNull;

import cuzk4j.cli.doctor.CardChecks.Tested;
import cuzk4j.cli.doctor.PlanChecks.Placed;
import cuzk4j.command.terminal.FailureText;
import cuzk4j.command.terminal.Progress;
import cuzk4j.engine.model.EngineConfig;
import cuzk4j.engine.model.Setting;
import cuzk4j.engine.scheduler.PlacementPolicy;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.SampleOptions;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.Footprint;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import cuzk4j.groth16.backend.PlacementHints;
import cuzk4j.groth16.timing.PassTime;
import cuzk4j.groth16.timing.SectorTime;
import cuzk4j.math.Workers;
import cuzk4j.support.Units;
import java.io.PrintWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Function;

/**
 * Measures how many sectors a day each model of card would prove, with one kind of sealing to itself.
 *
 * @param diskSpeed that of the disk which holds a circuit's files, or will, in bytes a second
 */
record SpeedChecks(
        List<CircuitId> circuits,
        EngineConfig config,
        Function<CircuitId, OptionalDouble> diskSpeed,
        Findings findings,
        PrintWriter err) {
    /** A desktop or a monitor holds less of a card than this. */
    private static final long NEIGHBOUR_BYTES = 1L << 30;

    void run(List<Tested> cards) {
        Map<CircuitId, SectorTrial> trials = new HashMap<>();
        cards.stream()
                .flatMap(card -> wanted(card).stream())
                .forEach(id -> trials.computeIfAbsent(id, SectorTrial::new));
        Map<List<Object>, String> timed = new HashMap<>();
        for (Tested card : cards) {
            if (!wanted(card).isEmpty()) {
                List<Object> model = List.of(card.name(), wanted(card), card.othersBytes() / NEIGHBOUR_BYTES);
                String twin = timed.putIfAbsent(model, card.subject());
                if (twin == null) {
                    time(card, trials);
                } else {
                    findings.note(card.subject(), "it is not timed, since it is like " + twin);
                }
            }
        }
    }

    private List<CircuitId> wanted(Tested card) {
        return card.plan().stream().map(Placed::id).filter(circuits::contains).toList();
    }

    private void time(Tested card, Map<CircuitId, SectorTrial> trials) {
        if (card.othersBytes() >= NEIGHBOUR_BYTES) {
            findings.note(
                    card.subject(),
                    "other programs hold %s of it. It is timed with the rest, and is slower while they compute"
                            .formatted(Units.bytes(card.othersBytes())));
        }
        try (Backend backend = card.spec().open().apply(Workers.common())) {
            double busRate = backend.uploadRate();
            for (CircuitId id : wanted(card)) {
                report(card, id, measure(card, backend, id, requireNonNull(trials.get(id))), busRate);
            }
        } catch (InsufficientMemoryException e) {
            findings.note(card.subject(), "it cannot be timed now: " + e.getMessage());
        } catch (RuntimeException e) {
            findings.fault(
                    card.subject(),
                    "it failed while it was timed: " + FailureText.describe(e),
                    "see dmesg for the driver's errors, or leave this card out of gpus.devices");
        }
    }

    /** Pinning tens of gigabytes would take too long, so the trial streams what the daemon would pin. */
    private SectorTrial.Times measure(Tested card, Backend backend, CircuitId id, SectorTrial trial) {
        try (Progress _ = Progress.start(err, "timing " + id + " on " + card.subject())) {
            backend.place(new PlacementHints(
                    PlacementPolicy.forecast(config, List.of(id), 1).usage(), 0));
            return trial.run(backend, config.get(Setting.USE_PREPARED));
        }
    }

    private void report(Tested card, CircuitId id, SectorTrial.Times times, double busRate) {
        boolean prepared = config.get(Setting.USE_PREPARED);
        Footprint placement = card.forecast().alone(id, prepared);
        Function<PassTime, SectorTime> sector = quotient -> new SectorTime(
                quotient,
                times.sums(),
                id.partitions(),
                placement,
                Query.H.bytes(id.circuit(), prepared),
                placement.fileBytes() > 0 ? times.sharingSectors() : 1);
        OptionalDouble diskRate = placement.fileBytes() > 0 ? diskRate(id) : OptionalDouble.empty();
        SpeedText text = new SpeedText(prepared, busRate, diskRate);
        SectorTime full = sector.apply(times.quotient());
        findings.ok(id.toString(), card.subject() + ": " + text.figure(full, SampleOptions.FULL));
        times.sparseQuotient()
                .map(quotient -> text.figure(sector.apply(quotient), SectorTrial.sparseFilling(id)))
                .ifPresent(figure -> findings.ok(id.toString(), card.subject() + ": " + figure));
        findings.note(id.toString(), text.limit(full));
    }

    private OptionalDouble diskRate(CircuitId id) {

        return diskSpeed.apply(id).stream()
                .map(speed -> DiskChecks.allowed(config, speed))
                .findAny();
    }
}
