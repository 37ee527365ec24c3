package cuzk4j.cli.doctor;

import cuzk4j.engine.model.EngineConfig;
import cuzk4j.engine.model.KindPolicy;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.groth16.backend.Footprint;
import cuzk4j.r1cs.Witness;
import cuzk4j.server.config.Config;
import cuzk4j.support.Units;
import java.util.List;
import java.util.function.LongFunction;

/**
 * Says where each circuit's bases would be, and whether the host's budget allows for that.
 *
 * @param withBudget gives the same configuration with another {@code memory.total_budget}
 */
record PlanChecks(Config config, LongFunction<Config> withBudget, Findings findings) {
    private static final long GIB = 1L << 30;

    /**
     * One circuit on one card.
     *
     * @param neededHostBytes the part of its bases on the host that has no other home
     */
    record Placed(CircuitId id, Footprint homes, long neededHostBytes) {
        long leastWorkingBytes() {
            return neededHostBytes + Witness.bytes(id.circuit());
        }
    }

    static String describe(Footprint homes) {
        return "%s resident, %s on the host, %s read from the file"
                .formatted(
                        Units.bytes(homes.deviceBytes()),
                        Units.bytes(homes.hostBytes()),
                        Units.bytes(homes.fileBytes()));
    }

    /** WinningPoSt keeps its memory whatever else runs. Any other circuit can have all the rest. */
    void report(String card, List<Placed> plan) {
        long kept = plan.stream()
                .filter(placed -> KindPolicy.of(placed.id().kind()).urgent())
                .mapToLong(Placed::leastWorkingBytes)
                .sum();
        EngineConfig engine = config.engine();
        for (Placed placed : plan) {
            String subject = placed.id().toString();
            long needed = kept + (KindPolicy.of(placed.id().kind()).urgent() ? 0 : placed.leastWorkingBytes());
            if (needed <= engine.workingBytes()) {
                findings.ok(subject, card + ": " + describe(placed.homes()));
            } else {
                findings.fault(
                        subject,
                        "it needs %s of the host's memory, but the budget leaves %s"
                                .formatted(Units.bytes(needed), Units.bytes(engine.workingBytes())),
                        remedy(placed.id(), leastBudgetInGib(needed)));
            }
        }
    }

    /** What the budget sets aside grows with it, so each size is tried. */
    private long leastBudgetInGib(long working) {
        long gib = Math.ceilDiv(config.engine().memoryBudget(), GIB);
        while (withBudget.apply(gib * GIB).engine().workingBytes() < working) {
            gib++;
        }
        return gib;
    }

    private String remedy(CircuitId id, long gib) {
        String setting = "set memory.total_budget = \"" + gib + "GiB\"";
        return gib * GIB <= config.host().memoryBytes()
                ? setting
                : "give the daemon %d GiB and %s, or prove %s on another host"
                        .formatted(gib, setting, id.kind().displayName());
    }
}
