package cuzk4j.bridges.task;

import cuzk.control.v1.Capability;
import cuzk.v1.ProofKind;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What the daemon said, at one moment, that it can prove.
 *
 * @param absence why it said nothing, if that is so
 */
public record Capabilities(List<Capability> circuits, Optional<String> absence) {
    private static final long USUAL_SECTOR_SIZE = 32L << 30;

    public static Capabilities absent(String reason) {
        return new Capabilities(List.of(), Optional.of(reason));
    }

    /** Why the daemon should get no such task now, if that is so. Without a sector size, any size will do. */
    public Optional<String> trouble(ProofKind kind, OptionalLong sectorSize) {
        List<Capability> wanted = circuits.stream()
                .filter(circuit -> circuit.getKind() == kind)
                .filter(circuit -> circuit.getSectorSize() == sectorSize.orElse(circuit.getSectorSize()))
                .toList();
        if (absence.isPresent() || wanted.stream().anyMatch(Capability::getReady)) {
            return absence;
        }
        return Optional.of(wanted.stream()
                .filter(circuit -> circuit.getSectorSize() == sectorSize.orElse(USUAL_SECTOR_SIZE))
                .map(circuit -> "the daemon cannot prove " + circuit.getCircuit() + ": " + circuit.getReason())
                .findAny()
                .orElse("the daemon has no circuit for this sector size"));
    }
}
