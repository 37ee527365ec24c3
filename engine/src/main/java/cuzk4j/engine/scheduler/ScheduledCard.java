package cuzk4j.engine.scheduler;

import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.groth16.backend.Lane;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A card as the scheduler knows it. */
final class ScheduledCard {
    /** One of its two lanes, which runs a pass, or a load from a seed. */
    static final class Track {
        @Nullable
        Pass pass;

        @Nullable
        Key loading;

        long lastBusy;
    }

    final int index;
    final Set<ProofKind> kinds;
    final Track urgent = new Track();
    final Track bulk = new Track();
    final List<Track> tracks = List.of(urgent, bulk);
    final Map<String, Long> stageNanos = new TreeMap<>();

    /** The jobs for which it was proved wrong, with the time. */
    final Map<Long, Long> strikes = new LinkedHashMap<>();

    boolean tested;

    /** It is out, and has dropped its tasks. */
    boolean quiet;

    /** Why it cannot be opened or tested yet, if other programs hold its memory. */
    @Nullable
    String shortage;

    /** What it was last told about the homes of bases. */
    Homes.@Nullable Wishes wishes;

    /** It is stuck in a step, and is given nothing until that returns. */
    boolean silent;

    /** Why it is out; null while it is in. */
    @Nullable
    String problem;

    /** Changes whenever a key takes or gives back memory, which makes earlier plans stale. */
    int layout;

    long faults;

    ScheduledCard(int index, Set<ProofKind> kinds) {
        this.index = index;
        this.kinds = kinds;
    }

    Track track(Lane lane) {
        return lane == Lane.URGENT ? urgent : bulk;
    }

    boolean out() {
        return problem != null;
    }

    void returnToService() {
        problem = null;
        tested = true;
        shortage = null;
        wishes = null;
        strikes.clear();
    }

    /** Also true while it awaits its first test. */
    boolean serves(ProofKind kind) {
        return !out() && kinds.contains(kind);
    }

    @Override
    public String toString() {
        return "card " + index;
    }
}
