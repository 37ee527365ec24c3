package cuzk4j.filecoin.vanilla;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** Sectors whose PoSt paths do not hold. Curio sends them again unchanged, so a person has to see every number. */
public final class DamagedSectorsException extends InvalidRequestException {
    private final List<Long> sectors;

    /** Takes the sector numbers, at least one, and what is wrong with the first of them. */
    public DamagedSectorsException(List<Long> sectors, String firstFault) {
        super("damaged sectors: %s (sector %s: %s)"
                .formatted(
                        sectors.stream().map(Long::toUnsignedString).collect(joining(", ")),
                        Long.toUnsignedString(sectors.getFirst()),
                        firstFault));
        this.sectors = List.copyOf(sectors);
    }

    /** Unsigned sector numbers, ascending. */
    public List<Long> sectors() {
        return sectors;
    }
}
