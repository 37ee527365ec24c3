package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.JobResult;
import cuzk4j.engine.model.Setting;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;

/** Results of ended jobs, bounded in number and age. Any result is found by its id, but only a proof by its content. */
final class KeptResults {
    /** How many ids stay tied to their content after the result is gone, so a late caller finds no other's proof. */
    private static final int REMEMBERED_IDS = 16_384;

    private record Kept(String digest, JobResult result, long at) {}

    private final Context context;
    private final SequencedMap<String, Kept> byId = new LinkedHashMap<>();
    private final Map<String, JobResult> proofs = new HashMap<>();
    private final SequencedMap<String, String> digestsById = new LinkedHashMap<>();

    KeptResults(Context context) {
        this.context = context;
    }

    void keep(String digest, JobResult result) {
        byId.putLast(result.jobId(), new Kept(digest, result, context.now));
        if (result.failure() == null) {
            proofs.put(digest, result);
        }
        digestsById.putLast(result.jobId(), digest);
        if (digestsById.size() > REMEMBERED_IDS + context.config.get(Setting.MAX_KEPT_RESULTS)) {
            digestsById.pollFirstEntry();
        }
        expire();
    }

    Optional<JobResult> resultOf(String id) {
        return Optional.ofNullable(byId.get(id)).map(Kept::result);
    }

    Optional<JobResult> proofOf(String digest) {
        return Optional.ofNullable(proofs.get(digest));
    }

    Optional<String> digestOf(String id) {
        return Optional.ofNullable(digestsById.get(id));
    }

    void expire() {
        while (!byId.isEmpty()) {
            Kept oldest = byId.firstEntry().getValue();
            if (byId.size() <= context.config.get(Setting.MAX_KEPT_RESULTS)
                    && !context.elapsed(context.config.get(Setting.RESULT_LIFETIME), oldest.at)) {
                return;
            }
            byId.pollFirstEntry();
            proofs.remove(oldest.digest, oldest.result);
        }
    }
}
