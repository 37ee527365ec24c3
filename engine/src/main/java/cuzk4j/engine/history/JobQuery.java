package cuzk4j.engine.history;

import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/**
 * Chooses jobs. Every part that is not empty must match. Past a limit, it throws an {@link IllegalArgumentException}
 * for the operator.
 *
 * @param words each is part of a job's {@link SearchTerms#text}
 * @param miners any of them
 * @param sectors any of them, as a sealing job's sector or as one that made a PoSt fail
 * @param numbers any of them, as a sector, a miner, or a number in the text
 * @param states any of them
 * @param since applies only to jobs that have ended
 */
public record JobQuery(
        Set<String> words, Set<Long> miners, Set<Long> sectors, Set<Long> numbers, Set<String> states, Instant since) {
    public static final List<String> STATES =
            List.of("waiting", "running", "completed", "failed", "cancelled", "refused", "interrupted");

    public static final JobQuery ALL = new JobQuery(Set.of(), Set.of(), Set.of(), Set.of(), Set.of(), Instant.EPOCH);

    private static final int MOST_CHARACTERS = 250_000;
    private static final int MOST_WORDS = 32;
    private static final int MOST_NUMBERS = 10_000;

    /** {@code f01000}, or a sector's files as Lotus names them: {@code s-t01000-42}. */
    private static final Pattern MINER = Pattern.compile("[ft]0(\\d{1,19})|s-[ft]0(\\d{1,19})-(\\d{1,19})");

    /** Lotus logs a sector as {@code {1000 42}}, and lists sectors as {@code 1-5,8}. */
    private static final Pattern LOGGED_SECTOR = Pattern.compile("\\{(\\d+) (\\d+)}");

    private static final Pattern RANGE = Pattern.compile("(\\d{1,18})-(\\d{1,18})");

    public JobQuery {
        requireAtMost(MOST_WORDS, words.size(), "words");
        requireAtMost(MOST_NUMBERS, Math.max(miners.size(), sectors.size() + numbers.size()), "numbers");
        if (!STATES.containsAll(states)) {
            throw new IllegalArgumentException("state takes a list of these: " + String.join(",", STATES));
        }
    }

    /** Reads the text of a search box. Several numbers without any other word are a list of sectors. */
    public static JobQuery parse(String search) {
        requireAtMost(MOST_CHARACTERS, search.length(), "characters");
        Set<String> words = new HashSet<>();
        Set<Long> miners = new HashSet<>();
        Set<Long> sectors = new HashSet<>();
        Set<Long> numbers = new HashSet<>();
        for (String word : SearchTerms.words(LOGGED_SECTOR.matcher(search).replaceAll(" s-f0$1-$2 "))) {
            Matcher miner = MINER.matcher(word);
            Matcher range = RANGE.matcher(word);
            long more = range.matches() ? Long.parseLong(range.group(2)) - Long.parseLong(range.group(1)) : 0;
            OptionalLong number = SearchTerms.number(word);
            if (number.isPresent()) {
                numbers.add(number.getAsLong());
            } else if (more > 0) {
                requireAtMost(MOST_NUMBERS, numbers.size() + more + 1, "numbers");
                long first = Long.parseLong(range.group(1));
                LongStream.rangeClosed(first, first + more).forEach(numbers::add);
            } else if (!miner.matches()) {
                words.add(word);
            } else if (miner.group(1) != null) {
                miners.add(Long.parseUnsignedLong(miner.group(1)));
            } else {
                miners.add(Long.parseUnsignedLong(miner.group(2)));
                sectors.add(Long.parseUnsignedLong(miner.group(3)));
            }
        }
        if (words.isEmpty() && (numbers.size() > 1 || !miners.isEmpty())) {
            sectors.addAll(numbers);
            numbers.clear();
        }
        return new JobQuery(words, miners, sectors, numbers, Set.of(), Instant.EPOCH);
    }

    public JobQuery orMiner(long miner) {
        return new JobQuery(words, with(miners, miner), sectors, numbers, states, since);
    }

    public JobQuery orSector(long sector) {
        return new JobQuery(words, miners, with(sectors, sector), numbers, states, since);
    }

    public JobQuery inStates(Collection<String> chosen) {
        return new JobQuery(words, miners, sectors, numbers, Set.copyOf(chosen), since);
    }

    public JobQuery endedSince(Instant time) {
        return new JobQuery(words, miners, sectors, numbers, states, time.isAfter(since) ? time : since);
    }

    /** {@link FileSearch} says the same in SQL. */
    public boolean matches(ListedJob job) {
        if ((job instanceof ListedJob.Ended ended && ended.ended().isBefore(since))
                || !anyOf(states, Set.of(job.state()))
                || !anyOf(miners, Set.of(job.subject().miner()))) {
            return false;
        }
        if (words.isEmpty() && sectors.isEmpty() && numbers.isEmpty()) {
            return true;
        }
        SearchTerms terms = SearchTerms.of(job);
        return anyOf(sectors, terms.sectors())
                && anyOf(numbers, terms.numbers())
                && words.stream().allMatch(terms.text()::contains);
    }

    private static <T> boolean anyOf(Set<T> wanted, Set<T> present) {
        return wanted.isEmpty() || !Collections.disjoint(wanted, present);
    }

    private static Set<Long> with(Set<Long> some, long more) {
        Set<Long> all = new HashSet<>(some);
        all.add(more);
        return all;
    }

    private static void requireAtMost(int most, long count, String things) {
        if (count > most) {
            throw new IllegalArgumentException("a search takes at most %d %s".formatted(most, things));
        }
    }
}
