package cuzk4j.engine.model;

import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.support.CacheDirectory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The engine's settings. {@code docs/operations.md} says what happens at each limit.
 *
 * @param memoryBudget all the host memory that the daemon may use
 * @param budgetSource where that figure came from, as a phrase for the operator
 * @param reservedBytes the part of the budget set aside for the runtime, compiled circuits and undecoded requests
 * @param queueBytes the part of the budget set aside for decoded requests
 * @param threads host threads for decoding, witnesses and verification
 * @param maxQueuedJobs unfinished jobs beyond which sealing is refused; PoSt is refused at twice as many
 * @param maxBatchSize sectors that may share one pass over the witness bases
 * @param maxBatchWait how long a sector's pass may be put off for later sectors to join it
 * @param evictionMinIdle how long a key must be unused before it is evicted merely to keep another from streaming
 * @param releaseCardAfter idle time after which a card's memory is given back; zero means never
 * @param cancelGrace how long a job outlives its last caller
 * @param drainTimeout how long running jobs get when the engine stops
 * @param stallTimeout how long one step may take before its card is taken out
 * @param resultLifetime how long a result is kept
 * @param maxKeptResults how many results are kept
 * @param preload circuits to load before the engine is ready; earlier ones get the card's memory first
 * @param pinBases whether bases that do not fit a card may be held in host memory, or must be read from their file
 * @param usePrepared whether a circuit's prepared key is used where there is one
 * @param preparedDirectory where prepared keys are looked for besides the parameter directories; null for nowhere
 * @param maxReadRate the bytes a second that all reading of bases from files may take; zero means no limit
 * @param digestCache the directory in which the digests of parameter files are remembered; null for none
 * @param warmUp whether to watch and hash the parameter files, warm WinningPoSt, and try again what is unavailable
 * @param unblinded whether proofs are made with r = s = 0; they are then deterministic, and not zero-knowledge
 */
public record EngineConfig(
        long memoryBudget,
        String budgetSource,
        long reservedBytes,
        long queueBytes,
        int threads,
        int maxQueuedJobs,
        int maxBatchSize,
        Duration maxBatchWait,
        Duration evictionMinIdle,
        Duration releaseCardAfter,
        Duration cancelGrace,
        Duration drainTimeout,
        Duration stallTimeout,
        Duration resultLifetime,
        int maxKeptResults,
        List<CircuitId> preload,
        boolean pinBases,
        boolean usePrepared,
        @Nullable Path preparedDirectory,
        long maxReadRate,
        @Nullable Path digestCache,
        boolean warmUp,
        boolean unblinded) {

    public EngineConfig {
        if (reservedBytes < 0 || queueBytes <= 0 || reservedBytes + queueBytes >= memoryBudget) {
            throw new IllegalArgumentException(
                    "a memory budget of %d bytes leaves nothing to prove with: %d are for the runtime and %d for the queue"
                            .formatted(memoryBudget, reservedBytes, queueBytes));
        }
        if (threads < 1 || maxQueuedJobs < 1 || maxBatchSize < 1) {
            throw new IllegalArgumentException("threads, queue length and batch size must each be at least 1");
        }
        if (maxReadRate < 0) {
            throw new IllegalArgumentException("the read rate must not be negative");
        }
        preload = List.copyOf(preload);
    }

    /** The part of the budget that witnesses and parameters share. */
    public long workingBytes() {
        return memoryBudget - reservedBytes - queueBytes;
    }

    /** The budget, its source and its parts, as a line for the operator. */
    public String describeBudget() {
        double gib = 1 << 30;
        return String.format(
                Locale.ROOT,
                "the memory budget is %.1f GiB, from %s: %.1f for the runtime and uploads, %.1f for the queue, %.1f for witnesses%s",
                memoryBudget / gib,
                budgetSource,
                reservedBytes / gib,
                queueBytes / gib,
                workingBytes() / gib,
                pinBases ? " and bases" : "");
    }

    /** These settings after a reload. The budget, its parts and the threads change only with a restart. */
    public EngineConfig reloaded(EngineConfig next) {
        return new EngineConfig(
                memoryBudget,
                budgetSource,
                reservedBytes,
                queueBytes,
                threads,
                next.maxQueuedJobs,
                next.maxBatchSize,
                next.maxBatchWait,
                next.evictionMinIdle,
                next.releaseCardAfter,
                next.cancelGrace,
                next.drainTimeout,
                next.stallTimeout,
                next.resultLifetime,
                next.maxKeptResults,
                next.preload,
                next.pinBases,
                next.usePrepared,
                next.preparedDirectory,
                next.maxReadRate,
                digestCache,
                warmUp,
                unblinded);
    }

    /** Starts from the defaults for a host with this much memory and this many threads to spare. */
    public static Builder builder(long memoryBudget, int threads) {
        return builder(memoryBudget, threads, Runtime.getRuntime().maxMemory());
    }

    /** The same for a Java heap of this size. */
    public static Builder builder(long memoryBudget, int threads, long heapBytes) {
        return new Builder(memoryBudget, threads, heapBytes);
    }

    public static final class Builder {
        private static final long GIB = 1L << 30;

        private final long memoryBudget;
        private final int threads;
        private String budgetSource = "memory.total_budget";
        private final long runtimeBytes;
        private long transportBytes;
        private long queueBytes;
        private int maxQueuedJobs = 2048;
        private int maxBatchSize = 1;
        private Duration maxBatchWait = Duration.ofSeconds(10);
        private Duration evictionMinIdle = Duration.ofMinutes(5);
        private Duration releaseCardAfter = Duration.ZERO;
        private Duration cancelGrace = Duration.ofMinutes(5);
        private Duration drainTimeout = Duration.ofSeconds(60);
        private Duration stallTimeout = Duration.ofSeconds(60);
        private Duration resultLifetime = Duration.ofHours(1);
        private int maxKeptResults = 4096;
        private List<CircuitId> preload = List.of();
        private boolean pinBases = true;
        private boolean usePrepared = true;
        private @Nullable Path preparedDirectory;
        private long maxReadRate;
        private @Nullable Path digestCache = CacheDirectory.locate("digests").orElse(null);
        private boolean warmUp = true;
        private boolean unblinded;

        private Builder(long memoryBudget, int threads, long heapBytes) {
            this.memoryBudget = memoryBudget;
            this.threads = threads;
            // The queue may fill half the heap. The other half, and the JVM's own memory, are the runtime's.
            long halfHeap = Math.min(2 * GIB, heapBytes / 2);
            queueBytes = Math.min(halfHeap, memoryBudget / 6);
            runtimeBytes = Math.min(halfHeap + GIB / 2, memoryBudget / 4);
        }

        /** The most that the transport holds of requests that are not yet decoded. */
        public Builder transportBytes(long value) {
            transportBytes = value;
            return this;
        }

        public Builder queueBytes(long value) {
            queueBytes = value;
            return this;
        }

        public Builder maxQueuedJobs(int value) {
            maxQueuedJobs = value;
            return this;
        }

        public Builder maxBatchSize(int value) {
            maxBatchSize = value;
            return this;
        }

        public Builder maxBatchWait(Duration value) {
            maxBatchWait = value;
            return this;
        }

        public Builder evictionMinIdle(Duration value) {
            evictionMinIdle = value;
            return this;
        }

        public Builder releaseCardAfter(Duration value) {
            releaseCardAfter = value;
            return this;
        }

        public Builder cancelGrace(Duration value) {
            cancelGrace = value;
            return this;
        }

        public Builder drainTimeout(Duration value) {
            drainTimeout = value;
            return this;
        }

        public Builder stallTimeout(Duration value) {
            stallTimeout = value;
            return this;
        }

        public Builder resultLifetime(Duration value) {
            resultLifetime = value;
            return this;
        }

        public Builder maxKeptResults(int value) {
            maxKeptResults = value;
            return this;
        }

        public Builder preload(List<CircuitId> value) {
            preload = value;
            return this;
        }

        public Builder budgetSource(String value) {
            budgetSource = value;
            return this;
        }

        public Builder pinBases(boolean value) {
            pinBases = value;
            return this;
        }

        public Builder usePrepared(boolean value) {
            usePrepared = value;
            return this;
        }

        public Builder preparedDirectory(Path value) {
            preparedDirectory = value;
            return this;
        }

        public Builder maxReadRate(long value) {
            maxReadRate = value;
            return this;
        }

        public Builder digestCache(@Nullable Path value) {
            digestCache = value;
            return this;
        }

        public Builder warmUp(boolean value) {
            warmUp = value;
            return this;
        }

        public Builder unblinded(boolean value) {
            unblinded = value;
            return this;
        }

        public EngineConfig build() {
            return new EngineConfig(
                    memoryBudget,
                    budgetSource,
                    runtimeBytes + transportBytes,
                    queueBytes,
                    threads,
                    maxQueuedJobs,
                    maxBatchSize,
                    maxBatchWait,
                    evictionMinIdle,
                    releaseCardAfter,
                    cancelGrace,
                    drainTimeout,
                    stallTimeout,
                    resultLifetime,
                    maxKeptResults,
                    preload,
                    pinBases,
                    usePrepared,
                    preparedDirectory,
                    maxReadRate,
                    digestCache,
                    warmUp,
                    unblinded);
        }
    }
}
