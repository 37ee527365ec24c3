package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.EngineConfig;
import cuzk4j.engine.model.KindPolicy;
import cuzk4j.engine.model.Setting;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.PlacementHints;
import cuzk4j.groth16.backend.PlacementHints.Usage;
import cuzk4j.groth16.backend.ProvingKey;
import cuzk4j.math.Fr;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Witness;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Tells the back ends which circuits matter most, and how much host memory their bases may take. Bases that get neither
 * the card nor that memory are read from their files.
 *
 * <p>Witnesses must be in host memory, so their memory is set aside first. That includes WindowPoSt's, also while none is
 * running: when one comes, nothing has to make way for it.
 */
public final class PlacementPolicy {
    /** No sector of a WindowPoSt takes more of a witness. It saves compiling a circuit that may never be asked for. */
    static final long POST_WITNESS_BYTES_PER_SECTOR = 57_500L * Fr.BYTES;

    // How often each sort of circuit is taken to run. Idle sealing still outweighs WindowPoSt, and so keeps the card.
    private static final double URGENT = 100_000;
    private static final double SEALING = 1000;
    private static final double IDLE_SEALING = 100;
    private static final double WINDOW_POST = 1;

    /** {@link PlacementHints} that names circuits by their ids. */
    public record Hints(Map<CircuitId, Usage> usage, long hostBytes) {
        /** Compiles the circuits, unless they are compiled. */
        public PlacementHints compile() {
            Map<Circuit, Usage> byCircuit = new HashMap<>();
            usage.forEach((id, used) -> byCircuit.put(id.circuit(), used));
            return new PlacementHints(byCircuit, hostBytes);
        }
    }

    private final Context context;
    private final WorkQueue queue;
    private final Circuits circuits;
    private final List<ScheduledCard> cards;
    private long allowance;

    PlacementPolicy(Context context, WorkQueue queue, Circuits circuits, List<ScheduledCard> cards) {
        this.context = context;
        this.queue = queue;
        this.circuits = circuits;
        this.cards = cards;
    }

    /** What an engine would tell its cards while all these circuits are in use, from files. Compiles them. */
    public static PlacementHints forecast(EngineConfig config, List<CircuitId> ids, int cards) {
        Map<CircuitId, Usage> usage = new HashMap<>();
        long spare = config.workingBytes() - cards * Backend.STAGING_BYTES - postReserve(ids);
        for (CircuitId id : ids) {
            usage.put(id, usage(id, true, config.get(Setting.PRELOAD).contains(id)));
            spare -= poolBytes(id, Witness.bytes(id.circuit()), cards);
        }
        return new Hints(usage, config.get(Setting.PIN_BASES) ? Math.max(0, spare) : 0).compile();
    }

    /** Tells each card what has changed. */
    void advance() {
        List<CircuitState> active = active();
        Map<CircuitId, Usage> usage = new LinkedHashMap<>();
        long wanted = 0;
        for (CircuitState circuit : active) {
            Usage used = usage(circuit.id, busy(circuit), circuit.preloaded || queue.preloading(circuit));
            usage.put(circuit.id, used);
            if (used.pinned()) {
                wanted += circuit.movableBytes();
            }
        }
        allowance = context.config.get(Setting.PIN_BASES) ? Math.clamp(spare(active), 0, wanted) : 0;
        Hints hints = new Hints(usage, allowance);
        for (ScheduledCard card : cards) {
            if (card.tested && !card.disabled() && !hints.equals(card.hints)) {
                card.hints = hints;
                context.emit(new Command.Place(card.index, hints));
            }
        }
    }

    /** The host memory that movable bases hold, or have been promised. */
    long claim() {
        return Math.max(
                allowance,
                circuits.all().stream().mapToLong(CircuitState::pinnedBytes).sum());
    }

    /** Whether one more witness buffer for the circuit leaves the bases all that they were promised. */
    boolean allowsBuffer(CircuitState circuit) {
        return allowance == 0
                || circuit.chargedBytes() + circuit.witnessBytes <= setAside(circuit)
                || spare(active()) - allowance >= circuit.witnessBytes;
    }

    private List<CircuitState> active() {
        return circuits.all().stream()
                .filter(circuit -> circuit.holdsMemory()
                        || !circuit.buffers.isEmpty()
                        || (circuit.compiled && queue.hasWorkFor(circuit)))
                .toList();
    }

    private boolean busy(CircuitState circuit) {
        return queue.hasWorkFor(circuit) || !context.longUnused(circuit);
    }

    private long spare(List<CircuitState> active) {
        boolean servesPost = cards.stream().anyMatch(card -> card.kinds.contains(ProofKind.WINDOW_POST));
        return context.config.workingBytes()
                - cards.size() * Backend.STAGING_BYTES
                - active.stream().mapToLong(this::setAside).sum()
                - (servesPost
                        ? postReserve(active.stream().map(circuit -> circuit.id).toList())
                        : 0);
    }

    private long setAside(CircuitState circuit) {
        return Math.max(
                circuit.chargedBytes(),
                circuit.requiredHostBytes() + poolBytes(circuit.id, circuit.witnessBytes, cards.size()));
    }

    /** A witness for the WindowPoSt of each sector size in use, unless that circuit is among them. */
    private static long postReserve(List<CircuitId> ids) {
        return ids.stream()
                .map(id -> new CircuitId(ProofKind.WINDOW_POST, id.size()))
                .distinct()
                .filter(post -> !ids.contains(post))
                .mapToLong(post -> poolBytes(post, 0, 1))
                .sum();
    }

    /**
     * What is set aside for a circuit's witnesses. For WindowPoSt it is the same before and after it is loaded. Sealing
     * gets a whole group: sectors that share a pass save more reading than the same memory would if it held bases.
     */
    private static long poolBytes(CircuitId id, long witnessBytes, int cards) {
        return switch (id.kind()) {
            case WINDOW_POST -> Math.max(witnessBytes, id.sectors() * POST_WITNESS_BYTES_PER_SECTOR);
            case WINNING_POST -> witnessBytes;
            case POREP, SNAP -> witnessBytes * Witnesses.poolFor(ProvingKey.MAX_GROUP, cards);
        };
    }

    /** Pinned memory is lost to sealing, so it goes only to what runs all day, or what an operator has asked for. */
    private static Usage usage(CircuitId id, boolean busy, boolean preloaded) {
        KindPolicy policy = KindPolicy.of(id.kind());
        if (policy.urgent()) {
            return new Usage(URGENT, URGENT, true);
        }
        if (policy.deadline()) {
            return new Usage(WINDOW_POST, WINDOW_POST, preloaded);
        }
        double quotients = busy ? SEALING : IDLE_SEALING;
        return new Usage(quotients, quotients / id.partitions(), busy || preloaded);
    }
}
