package cuzk4j.engine.history;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What a job is found by. The file stores these, so a search means the same there as in memory.
 *
 * @param text all that a list says of the job but its times, in lower case
 * @param sectors a sealing job's sector, or those that made a PoSt fail
 * @param numbers the sectors, the miner, and each number that stands alone in the text
 */
record SearchTerms(String text, Set<Long> sectors, Set<Long> numbers) {
    /** A list may be pasted with any of these between its items, and a sentence with its stops. */
    private static final Pattern BETWEEN_WORDS = Pattern.compile("(?U)[\\s\\p{Cc}\\uFEFF,;\\[\\](){}\"']|[.:](?!\\w)");

    private static final Pattern NUMBER = Pattern.compile("\\d{1,20}");

    static SearchTerms of(ListedJob job) {
        List<String> shown = new ArrayList<>(List.of(
                job.state(),
                Objects.toString(job.circuit(), job.kind().id()),
                job.kind().cuzkName(),
                job.kind().displayName(),
                "f0" + Long.toUnsignedString(job.subject().miner()),
                job.ids().getFirst()));
        job.subject().postPartition().ifPresent(index -> shown.add("partition " + Integer.toUnsignedString(index)));
        job.subject().sector().ifPresent(_ -> shown.add("sector"));
        shown.addAll(job.remarks());
        Set<Long> sectors = new HashSet<>();
        job.subject().sector().ifPresent(sectors::add);
        switch (job) {
            case ListedJob.Ended ended -> sectors.addAll(ended.result().damagedSectors());
            case ListedJob.Unfinished open ->
                shown.add("place " + open.status().place() + " " + open.status().priority() + " priority "
                        + open.obstacle());
        }
        List<String> words = words(String.join(" ", shown));
        Set<Long> numbers = new HashSet<>(sectors);
        numbers.add(job.subject().miner());
        words.forEach(word -> number(word).ifPresent(numbers::add));
        return new SearchTerms(String.join(" ", words), sectors, numbers);
    }

    static List<String> words(String text) {
        return BETWEEN_WORDS
                .splitAsStream(text.toLowerCase(Locale.ROOT))
                .filter(word -> !word.isEmpty())
                .toList();
    }

    /** Empty unless the word is an unsigned number of 64 bits. */
    static OptionalLong number(String word) {
        try {
            return NUMBER.matcher(word).matches()
                    ? OptionalLong.of(Long.parseUnsignedLong(word))
                    : OptionalLong.empty();
        } catch (NumberFormatException tooLarge) {
            return OptionalLong.empty();
        }
    }
}
