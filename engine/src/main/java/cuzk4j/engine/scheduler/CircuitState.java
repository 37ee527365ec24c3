package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.KindPolicy;
import cuzk4j.engine.scheduler.CircuitFault.Kind;
import cuzk4j.filecoin.model.CircuitId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the engine holds for one circuit: its keys and its pool of witness buffers. */
final class CircuitState {
    /** How far the replacement of its keys has come. */
    enum Succession {
        NONE,
        /** A new load would get other bases than the loaded keys have. The next sample is proved with those. */
        DUE,
        /** The next generation has proved its sample. */
        PROVED
    }

    final CircuitId id;
    final KindPolicy policy;
    final List<Key> keys = new ArrayList<>();
    final List<Buffer> buffers = new ArrayList<>();

    /** The generation of the keys that serve jobs. */
    int generation;

    Succession succession = Succession.NONE;

    /** Compiled, and its parameters were there when it last got work after having none. */
    boolean compiled;

    boolean compiling;
    boolean diagnosing;

    /** An operator asked for it, so it is evicted only when there is no other way. */
    boolean preloaded;

    /** Its prepared key has failed where the plain one then succeeded. The second time, it is rejected. */
    boolean preparedSuspect;

    /** What its jobs and preloads have shown to be wrong. */
    @Nullable
    CircuitFault fault;

    /** When its parameters last could not be opened for a reason that should pass, while that holds its sealing jobs. */
    long heldAt = Job.NEVER;

    long witnessBytes;
    long allocationFailedAt = Job.NEVER;

    CircuitState(CircuitId id) {
        this.id = id;
        this.policy = KindPolicy.of(id.kind());
    }

    /** The gravest thing that is wrong with it, given what is known of the files. */
    Optional<CircuitFault> fault(Availability files) {
        boolean inMemory = keysOf(generation).anyMatch(key -> key.state() == Key.State.READY && !key.readsFile());
        // While a succession is due, the file that was hashed is not the one that the loaded keys came from.
        boolean superseded = succession == Succession.DUE && onCard();
        return Stream.of(
                        found(files.damaged().get(id), superseded ? Kind.SUCCESSOR_FAILED : Kind.WRONG_DIGEST),
                        found(files.problems().get(id), inMemory ? Kind.FILE_UNUSABLE_BUT_LOADED : Kind.FILE_UNUSABLE),
                        Optional.ofNullable(fault))
                .flatMap(Optional::stream)
                .reduce((first, next) -> first.serving() && !next.serving() ? next : first);
    }

    private static Optional<CircuitFault> found(@Nullable String reason, Kind kind) {
        return Optional.ofNullable(reason)
                .map(message -> new CircuitFault(kind, new Failure(Failure.Cause.PARAMETERS, message), 0));
    }

    boolean hasFault(Kind kind) {
        return fault != null && fault.kind() == kind;
    }

    boolean holdsSealing() {
        return heldAt != Job.NEVER || hasFault(Kind.STOPPED);
    }

    Stream<Key> keysOf(int ofGeneration) {
        return keys.stream().filter(key -> key.generation == ofGeneration);
    }

    /** The key that serves jobs on this card, if it is loaded. */
    @Nullable
    Key readyKey(ScheduledCard card) {
        return find(key -> key.card == card && key.generation == generation && key.state() == Key.State.READY);
    }

    boolean holdsMemory() {
        return any(Key::holdsMemory);
    }

    boolean active() {
        return any(Key::active);
    }

    boolean onCard() {
        return any(Key::onCard);
    }

    long lastUsed() {
        return keys.stream().mapToLong(key -> key.lastUsed).max().orElse(0);
    }

    void retireKeys() {
        keys.forEach(Key::retire);
    }

    void retireKeys(int ofGeneration) {
        keysOf(ofGeneration).forEach(Key::retire);
    }

    /** The bases that the back ends may move between their memory tiers. */
    long movableBytes() {
        return hostCopies(key -> key.movableBytes);
    }

    /** The host memory that the back ends have chosen for bases that could also stay in their file. */
    long pinnedBytes() {
        return hostCopies(key -> key.movableBytes > 0 ? key.placed.hostBytes() : 0);
    }

    /** The host memory for bases that have no file to stay in. */
    long requiredHostBytes() {
        return hostCopies(key -> key.requiredHostBytes);
    }

    long requiredHostBytes(int ofGeneration) {
        return largest(ofGeneration, key -> key.requiredHostBytes);
    }

    /** A key is charged with one buffer from the start, so that a job whose key is loaded never waits for memory. */
    long poolBytes() {
        return witnessBytes * Math.max(buffers.size(), holdsMemory() ? 1 : 0);
    }

    /** The idle buffers of its pool, but for the first. */
    Stream<Buffer> spareBuffers() {
        return buffers.stream().filter(Buffer::idle).skip(1);
    }

    long chargedBytes() {
        return requiredHostBytes() + poolBytes();
    }

    /** Its charge once the pool has shrunk as far as it can without an eviction. */
    long leastBytes() {
        return holdsMemory() ? requiredHostBytes() + witnessBytes : 0;
    }

    /** The cards share one host copy of each generation's bases. The scheduler asks at every event, so this makes no streams. */
    private long hostCopies(ToLongFunction<Key> bytes) {
        int oldest = generation;
        for (Key key : keys) {
            oldest = Math.min(oldest, key.generation);
        }
        long sum = 0;
        for (int each = oldest; each <= generation + 1; each++) {
            sum += largest(each, bytes);
        }
        return sum;
    }

    private long largest(int ofGeneration, ToLongFunction<Key> value) {
        long largest = 0;
        for (Key key : keys) {
            if (key.generation == ofGeneration && key.holdsMemory()) {
                largest = Math.max(largest, value.applyAsLong(key));
            }
        }
        return largest;
    }

    private boolean any(Predicate<Key> test) {
        return find(test) != null;
    }

    @Nullable
    Key find(Predicate<Key> test) {
        for (Key key : keys) {
            if (test.test(key)) {
                return key;
            }
        }
        return null;
    }
}
