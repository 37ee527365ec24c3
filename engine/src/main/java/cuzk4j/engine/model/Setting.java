package cuzk4j.engine.model;

import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.support.CacheDirectory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** One value of an {@link EngineConfig}, with its default. {@code docs/operations.md} says what happens at each limit. */
public final class Setting<T> {
    /** Where the memory budget came from, as a phrase for the operator. */
    public static final Setting<String> BUDGET_SOURCE = new Setting<>("memory.total_budget");

    /** The most that the transport holds of requests that are not yet decoded. */
    public static final Setting<Long> TRANSPORT_BYTES = new Setting<>(0L);

    /** The part of the budget for decoded requests, in place of what the heap and the budget suggest. */
    public static final Setting<Optional<Long>> QUEUE_BYTES = new Setting<>(Optional.empty());

    /** Unfinished jobs beyond which sealing is refused. Each kind of PoSt may have twice as many of its own. */
    public static final Setting<Integer> MAX_QUEUED_JOBS = new Setting<>(2048);

    /** Curio's {@code MaxPending}: the calls that one connection has at most. Zero means that none is kept free for PoSt. */
    public static final Setting<Integer> MAX_PENDING = new Setting<>(10);

    /** Sectors that may share one pass over the witness bases. */
    public static final Setting<Integer> MAX_BATCH_SIZE = new Setting<>(1);

    /** How long a sector's pass may be put off for later sectors to join it. */
    public static final Setting<Duration> MAX_BATCH_WAIT = new Setting<>(Duration.ofSeconds(10));

    /** How long a circuit must be unused before it gives up memory that only makes it faster. */
    public static final Setting<Duration> EVICTION_MIN_IDLE = new Setting<>(Duration.ofMinutes(5));

    /** Idle time after which a card's memory is given back; zero means never. */
    public static final Setting<Duration> RELEASE_CARD_AFTER = new Setting<>(Duration.ZERO);

    /** How long a job outlives its last caller. */
    public static final Setting<Duration> CANCEL_GRACE = new Setting<>(Duration.ofMinutes(5));

    /** How long running jobs get when the engine stops. */
    public static final Setting<Duration> DRAIN_TIMEOUT = new Setting<>(Duration.ofSeconds(60));

    /** How long a card or a disk may deliver nothing before it is given up. */
    public static final Setting<Duration> STALL_TIMEOUT = new Setting<>(Duration.ofSeconds(60));

    public static final Setting<Duration> RESULT_LIFETIME = new Setting<>(Duration.ofHours(1));
    public static final Setting<Integer> MAX_KEPT_RESULTS = new Setting<>(4096);

    /** How long the history keeps a job, and how large its files may be. The oldest jobs go first. */
    public static final Setting<Duration> HISTORY_RETENTION = new Setting<>(Duration.ofDays(90));

    public static final Setting<Long> HISTORY_BYTES = new Setting<>(2L << 30);

    /** Circuits to load before the engine is ready. */
    public static final Setting<List<CircuitId>> PRELOAD = new Setting<>(List.of());

    /** Whether bases that do not fit a card may be held in host memory, or must be read from their file. */
    public static final Setting<Boolean> PIN_BASES = new Setting<>(true);

    /** Whether a circuit's prepared key is used where there is one. */
    public static final Setting<Boolean> USE_PREPARED = new Setting<>(true);

    /** Where prepared keys are looked for besides the parameter directories. */
    public static final Setting<Optional<Path>> PREPARED_DIRECTORY = new Setting<>(Optional.empty());

    /** The bytes a second that all reading of parameter files may take; zero means no limit. */
    public static final Setting<Long> MAX_READ_RATE = new Setting<>(0L);

    /** Where the digests of parameter files are remembered. Read only at the start. */
    public static final Setting<Optional<Path>> DIGEST_CACHE = new Setting<>(CacheDirectory.locate("digests"));

    /** Whether to watch and hash the files, warm WinningPoSt, and prove samples. Read only at the start. */
    public static final Setting<Boolean> WARM_UP = new Setting<>(true);

    /** Whether proofs are made with r = s = 0, and so are deterministic and not zero-knowledge. Read only at the start. */
    public static final Setting<Boolean> UNBLINDED = new Setting<>(false);

    final T fallback;

    private Setting(T fallback) {
        this.fallback = fallback;
    }
}
