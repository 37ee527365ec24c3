package cuzk4j.cuda.msm;

import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.msm.Scalars.Chunk;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The digits of one chunk's scalars in windows {@code first} to {@code end}, counted across all lists.
 *
 * @param buffer for {@link Scalars#digits}
 */
record DigitSource(Card card, Scalars scalars, Chunk chunk, Region buffer, Windows windows, int first, int end)
        implements EntrySort.Source {
    @Override
    public void count(int shift, Region counts) {
        launch("countDigits", shift, counts);
    }

    @Override
    public void scatter(int shift, Region cursors, Region out) {
        launch("scatterDigits", shift, cursors, out);
    }

    /** Once for each list. */
    private void launch(String kernel, Object... more) {
        int count = scalars.count(chunk);
        for (int list = first / windows.count(); list * windows.count() < end; list++) {
            int from = Math.max(first, list * windows.count());
            int own = Math.min(end, (list + 1) * windows.count()) - from;
            Scalars.Digits digits = scalars.digits(list, chunk, buffer);
            List<Object> arguments = new ArrayList<>(List.of(
                    digits.list(),
                    digits.length(),
                    digits.first(),
                    count,
                    digits.baseOf(),
                    windows.bits(),
                    windows.wide(),
                    from % windows.count(),
                    own,
                    windows.firstBucket(from) - windows.firstBucket(first)));
            Collections.addAll(arguments, more);
            card.compute().launchBlocks(card.kernel(kernel), EntrySort.tiles(count) * own, arguments.toArray());
        }
    }
}
