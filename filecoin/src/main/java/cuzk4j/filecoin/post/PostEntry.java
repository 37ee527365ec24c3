package cuzk4j.filecoin.post;

import cuzk4j.filecoin.merkle.Parallel;
import cuzk4j.filecoin.vanilla.DamagedSectorsException;
import cuzk4j.math.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One sector of a PoSt request. */
sealed interface PostEntry permits PostEntry.Unreadable, ChallengedSector {
    long number();

    /** The first thing that is wrong with this sector. */
    Optional<String> fault(Workers workers);

    /** Checks every sector, so that one failure names all that are damaged. */
    static void checkAll(List<? extends PostEntry> entries, Workers workers) {
        Workers withinSector = entries.size() == 1 ? workers : Workers.SERIAL;
        List<Optional<String>> faults =
                Parallel.map(workers, entries.size(), 1, i -> entries.get(i).fault(withinSector));
        List<Long> damaged = new ArrayList<>();
        for (int i = 0; i < entries.size(); i++) {
            if (faults.get(i).isPresent()) {
                damaged.add(entries.get(i).number());
            }
        }
        Optional<String> first = faults.stream().flatMap(Optional::stream).findFirst();
        if (first.isPresent()) {
            throw new DamagedSectorsException(damaged, first.get());
        }
    }

    /** A sector with a value outside the field, as a bad disk can produce. */
    record Unreadable(long number, String problem) implements PostEntry {
        @Override
        public Optional<String> fault(Workers workers) {
            return Optional.of(problem);
        }
    }
}
