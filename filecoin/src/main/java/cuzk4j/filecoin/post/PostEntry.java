package cuzk4j.filecoin.post;

import cuzk4j.filecoin.merkle.Parallel;
import cuzk4j.filecoin.vanilla.DamagedSectorsException;
import cuzk4j.filecoin.vanilla.InvalidRequestException;
import cuzk4j.math.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One sector of a PoSt request. */
sealed interface PostEntry permits PostEntry.Unreadable, ChallengedSector {
    long number();

    /** The first thing that is wrong with this sector. */
    Optional<String> fault(Workers workers);

    /** This entry, unless it is unreadable. */
    default Stream<ChallengedSector> readable() {
        return this instanceof ChallengedSector sector ? Stream.of(sector) : Stream.empty();
    }

    /**
     * Checks every sector, so that one failure names all that are damaged. An operator declares those faulty, so the
     * faults of the whole request are ruled out first.
     *
     * @param mismatch why sectors answer other challenges than the request's, if any do
     */
    static void checkAll(List<? extends PostEntry> entries, Optional<String> mismatch, Workers workers) {
        if (mismatch.isPresent()) {
            throw new InvalidRequestException(mismatch.get());
        }
        // comm_r comes from the caller and not from the sector's files, and three sectors hardly spoil in the same way.
        if (entries.size() > 2
                && entries.stream()
                        .allMatch(entry -> entry instanceof ChallengedSector sector && !sector.opensCommR())) {
            throw new InvalidRequestException(
                    "in all %d vanilla_proofs, comm_r is not the hash of comm_c and comm_r_last: check the commitments that the caller gave before doubting the sectors"
                            .formatted(entries.size()));
        }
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
