package cuzk4j.engine.history;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.JobLabel;
import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.Outcome;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.filecoin.model.ProofKind;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Chooses jobs. Every part must match.
 *
 * @param words each is a miner's or a sector's number, or part of an id, a kind or a reason; in lower case
 * @param sector a sealing job's sector, or one that made a PoSt fail
 * @param outcomes applies only to jobs that have ended
 */
public record JobQuery(List<String> words, OptionalLong miner, OptionalLong sector, Set<Outcome> outcomes) {
    public static final JobQuery ALL = of(OptionalLong.empty(), OptionalLong.empty());

    /** A sector's or a miner's number; {@code f01000} is the miner only. */
    private static final Pattern NUMBER = Pattern.compile("([ft]0)?(\\d{1,20})");

    /** Lotus names a sector's files {@code s-t01000-42}. */
    private static final Pattern SECTOR_FILE = Pattern.compile("\\bs-([ft]0\\d+)-(\\d+)");

    public static JobQuery of(OptionalLong miner, OptionalLong sector) {
        return new JobQuery(List.of(), miner, sector, Set.of(Outcome.values()));
    }

    /** Takes the text of a search box. */
    public JobQuery withText(String search) {
        String text = SECTOR_FILE.matcher(search.toLowerCase(Locale.ROOT)).replaceAll("$1 $2");
        List<String> split = Pattern.compile("(?U)\\S+")
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .toList();
        return new JobQuery(split, miner, sector, outcomes);
    }

    public JobQuery withOutcomes(Set<Outcome> chosen) {
        return new JobQuery(words, miner, sector, chosen);
    }

    public boolean matches(Snapshot.JobStatus job) {
        return matches(job.jobId(), job.subject(), job.kind(), null);
    }

    public boolean matches(JobResult job) {
        return outcomes.contains(job.outcome()) && matches(job.jobId(), job.subject(), job.kind(), job.failure());
    }

    private boolean matches(String jobId, JobLabel label, ProofKind kind, @Nullable Failure failure) {
        return (miner.isEmpty() || miner.getAsLong() == label.miner())
                && (sector.isEmpty() || concerns(sector.getAsLong(), label, failure))
                && words.stream().allMatch(word -> has(word, jobId, label, kind, failure));
    }

    private static boolean has(String word, String jobId, JobLabel label, ProofKind kind, @Nullable Failure failure) {
        Matcher number = NUMBER.matcher(word);
        BigInteger whole = number.matches() ? new BigInteger(number.group(2)) : null;
        if (whole == null || whole.bitLength() > Long.SIZE) {
            String reason = failure == null ? "" : failure.message();
            return String.join("\n", jobId, label.requestId(), kind.id(), kind.cuzkName(), reason)
                    .toLowerCase(Locale.ROOT)
                    .contains(word);
        }
        return label.miner() == whole.longValue()
                || word.equalsIgnoreCase(jobId)
                || (number.group(1) == null && concerns(whole.longValue(), label, failure));
    }

    private static boolean concerns(long sector, JobLabel label, @Nullable Failure failure) {
        return label.sector().equals(OptionalLong.of(sector))
                || (failure != null && failure.damagedSectors().contains(sector));
    }
}
