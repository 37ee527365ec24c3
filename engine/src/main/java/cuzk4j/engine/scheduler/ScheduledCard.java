package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.CardSpec;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.groth16.backend.CardId;
import cuzk4j.groth16.backend.Lane;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A card as the scheduler knows it. */
final class ScheduledCard {
    /** One of its two lanes, each of which runs one pass at a time. */
    static final class LaneState {
        @Nullable
        Pass pass;

        long lastBusy;
    }

    final int index;
    final CardId id;
    final Set<ProofKind> kinds;
    final LaneState urgent = new LaneState();
    final LaneState bulk = new LaneState();
    final List<LaneState> lanes = List.of(urgent, bulk);
    final Map<String, Long> stageNanos = new TreeMap<>();

    /** The jobs for which it was proved wrong, with the time. */
    final Map<Long, Long> strikes = new LinkedHashMap<>();

    boolean tested;

    /** It is disabled, and has dropped its tasks. */
    boolean quiesced;

    /** Why it cannot be opened or tested yet, if other programs hold its memory. */
    @Nullable
    String shortage;

    /** What it was last told about the placement of bases. */
    PlacementPolicy.@Nullable Hints hints;

    /** It is stuck in a step, and is given nothing until that returns. */
    boolean unresponsive;

    /** Why it is disabled; null while it is in service. */
    Event.@Nullable CardLost loss;

    long faults;

    ScheduledCard(int index, CardSpec spec) {
        this.index = index;
        id = spec.id();
        kinds = spec.kinds();
    }

    LaneState lane(Lane lane) {
        return lane == Lane.URGENT ? urgent : bulk;
    }

    boolean disabled() {
        return loss != null;
    }

    void returnToService() {
        loss = null;
        tested = true;
        shortage = null;
        hints = null;
        strikes.clear();
    }

    /** Also true while it awaits its first test. */
    boolean serves(ProofKind kind) {
        return !disabled() && kinds.contains(kind);
    }

    @Override
    public String toString() {
        return id.toString();
    }
}
