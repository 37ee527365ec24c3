package cuzk4j.engine.fake;

import cuzk4j.engine.model.CardSpec;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.groth16.backend.CardId;
import cuzk4j.groth16.backend.Footprint;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.groth16.backend.PlacementHints;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A card that takes real witnesses and returns, within milliseconds, proofs that really verify: it forges them from the
 * trapdoor of seeded parameters or of {@link FakeParameters}. This is its panel of switches and gauges, for any thread.
 * Only {@link #answerWrongly} and {@link #freeze} affect the known-answer test, which no gauge counts.
 */
public final class FakeCard {
    public enum Work {
        LOAD,
        QUOTIENT,
        SUMS
    }

    /** A task that was begun; {@code rows} tells the circuit. */
    public record Begun(Work work, Lane lane, int rows, int witnesses) {}

    final int ordinal;
    final List<Begun> begun = new CopyOnWriteArrayList<>();
    final Set<Lane> heldLanes = ConcurrentHashMap.newKeySet();
    final Queue<RuntimeException> passFaults = new ConcurrentLinkedQueue<>();
    final Queue<RuntimeException> loadFaults = new ConcurrentLinkedQueue<>();
    final Queue<RuntimeException> quotientFaults = new ConcurrentLinkedQueue<>();
    final Queue<RuntimeException> moveFaults = new ConcurrentLinkedQueue<>();
    final AtomicInteger wrongQuotients = new AtomicInteger();
    final AtomicInteger failingAllocations = new AtomicInteger();
    final AtomicLong deviceBytes = new AtomicLong();
    final AtomicLong hostBytes = new AtomicLong();
    final AtomicLong busyNanos = new AtomicLong();
    final AtomicInteger trims = new AtomicInteger();
    volatile boolean loadsHeld;
    volatile boolean alwaysWrong;
    volatile boolean frozen;
    volatile boolean spoilsWitnesses;
    volatile boolean open;
    volatile long capacity = 80L << 30;
    volatile Footprint bulkKey = new Footprint(1 << 20, 0);
    volatile boolean streams;
    volatile long streamedBytes;
    volatile boolean diskStalled;
    volatile boolean loadsStalled;
    volatile boolean crowded;
    volatile PlacementHints hints = PlacementHints.DEFAULT;
    volatile Duration loadTime = Duration.ZERO;
    volatile Duration quotientTime = Duration.ZERO;
    volatile Duration sumsTime = Duration.ZERO;

    public FakeCard(int ordinal) {
        this.ordinal = ordinal;
    }

    public CardSpec spec() {
        return spec(Set.of(ProofKind.values()));
    }

    public CardSpec spec(Set<ProofKind> kinds) {
        return new CardSpec(CardId.numbered(ordinal), _ -> new FakeBackend(this), kinds);
    }

    /** How long tasks take; no time, unless set. */
    public FakeCard timing(Duration load, Duration quotient, Duration sums) {
        loadTime = load;
        quotientTime = quotient;
        sumsTime = sums;
        return this;
    }

    /**
     * The card's memory and what each bulk key takes; urgent keys take none.
     *
     * @param streaming whether what does not fit goes to the host, or is refused
     */
    public FakeCard memory(long cardBytes, Footprint eachBulkKey, boolean streaming) {
        capacity = cardBytes;
        bulkKey = eachBulkKey;
        streams = streaming;
        return this;
    }

    /** Bulk keys from files have this many bytes of bases, which stay in the file unless the hints pins them. */
    public FakeCard streamingFiles(long bytesEach) {
        streamedBytes = bytesEach;
        return this;
    }

    /** Whether another program holds the card's free memory, so that it cannot be opened, nor load a bulk key. */
    public void crowd(boolean value) {
        crowded = value;
    }

    /** Passes that read a file get nothing from it until {@link #release}. */
    public void stallDisk() {
        diskStalled = true;
    }

    /** The same for loads in the bulk lane. */
    public void stallLoads() {
        loadsStalled = true;
    }

    public PlacementHints hints() {
        return hints;
    }

    /** The lane's quotients and sums go on stepping, but get nowhere until {@link #release}. */
    public void hold(Lane lane) {
        heldLanes.add(lane);
    }

    /** The same for loads in the bulk lane. */
    public void holdLoads() {
        loadsHeld = true;
    }

    /** Steps do not return until {@link #release}. */
    public void freeze() {
        frozen = true;
    }

    /** Ends every hold, stall and freeze. */
    public void release() {
        heldLanes.clear();
        loadsHeld = false;
        frozen = false;
        diskStalled = false;
        loadsStalled = false;
    }

    /** From now on every quotient is wrong. */
    public void answerWrongly() {
        alwaysWrong = true;
    }

    public void answerRightly() {
        alwaysWrong = false;
    }

    /** The next quotients are wrong. */
    public void spoilQuotients(int count) {
        wrongQuotients.set(count);
    }

    /** The next step of a quotient or sums task throws this, even if it is held. Calls queue up. */
    public void failPass(RuntimeException fault) {
        passFaults.add(fault);
    }

    /** The next quotients throw these. */
    public void failQuotients(RuntimeException... faults) {
        quotientFaults.addAll(List.of(faults));
    }

    /** From now on each quotient changes its witness in the host's memory, and reports the first row that this breaks. */
    public void spoilWitnesses() {
        spoilsWitnesses = true;
    }

    /** A loaded bulk key reports that it could not move its bases. */
    public void failMove(RuntimeException fault) {
        moveFaults.add(fault);
    }

    public void failLoad(RuntimeException fault) {
        loadFaults.add(fault);
    }

    /** The next allocations of host memory fail. */
    public void failAllocations(int count) {
        failingAllocations.set(count);
    }

    public List<Begun> begun() {
        return List.copyOf(begun);
    }

    public long count(Work work) {
        return begun.stream().filter(task -> task.work == work).count();
    }

    public long deviceBytes() {
        return deviceBytes.get();
    }

    /** Allocated through this card, and not yet freed. */
    public long hostBytes() {
        return hostBytes.get();
    }

    public int trims() {
        return trims.get();
    }

    public boolean isOpen() {
        return open;
    }
}
