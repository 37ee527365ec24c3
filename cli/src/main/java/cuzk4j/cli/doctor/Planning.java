package cuzk4j.cli.doctor;

import cuzk4j.cli.doctor.PlanChecks.Placed;
import cuzk4j.engine.model.Setting;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.groth16.params.ParameterFile;
import cuzk4j.server.config.Config;
import cuzk4j.support.Units;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What would fit where on a machine of which only the sizes are known. */
record Planning(Config config, PlanChecks plans, DiskChecks disks, Findings findings) {
    /** {@code diskSpeed} is in bytes a second. */
    void run(List<CircuitId> circuits, long cardBytes, @Nullable Long diskSpeed) {
        HostChecks.memory(config, findings);
        List<Placed> plan =
                new CardForecast("card", cardBytes, cardBytes, 1, config, findings).place(circuits, Set.of());
        plans.report("card", plan);
        long files = circuits.stream()
                .mapToLong(id -> ParameterFile.bytes(id.circuit()))
                .sum();
        findings.note("disk", "the parameter files take " + Units.bytes(files));
        if (diskSpeed != null) {
            plan.forEach(placed -> disks.judge(placed, diskSpeed));
        } else if (plan.stream().anyMatch(DiskChecks::hasDeadline)) {
            findings.note("disk", "--disk-speed tells whether a WindowPoSt from it would be in time");
        }
        if (config.engine().get(Setting.USE_PREPARED)) {
            plan.forEach(placed -> PreparedChecks.wouldPay(placed.id(), "", findings));
        }
    }
}
