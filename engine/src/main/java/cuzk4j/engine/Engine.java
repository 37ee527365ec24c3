package cuzk4j.engine;

import cuzk4j.engine.model.EngineConfig;
import cuzk4j.engine.model.Evicted;
import cuzk4j.engine.model.Preloaded;
import cuzk4j.engine.model.Priority;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.filecoin.CircuitId;
import cuzk4j.filecoin.ParameterStore;
import cuzk4j.filecoin.ProofRequest;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Turns requests into verified proofs, on any number of cards. Every method may be called from any thread. */
public final class Engine implements AutoCloseable {
    /** Makes an engine that holds what is submitted until {@link #start}. */
    public Engine(EngineConfig config, List<CardSpec> cards, ParameterStore parameters) {}

    public void addListener(EngineListener listener) {
        throw new UnsupportedOperationException();
    }

    /**
     * Opens and tests the cards, warms WinningPoSt and preloads.
     *
     * @return completes when all that is done, or fails with an {@link EngineException} if a kind has no working card
     */
    public CompletableFuture<Void> start() {
        throw new UnsupportedOperationException();
    }

    /**
     * Submits a request for a caller who waits. When the last such ticket is closed, the job is cancelled after the
     * grace time. Content that is already known joins that job. A refusal is a ticket whose result is a failure.
     */
    public Ticket prove(String requestId, Priority priority, ProofRequest request) {
        throw new UnsupportedOperationException();
    }

    /** As {@link #prove}, but the job runs on with nobody waiting. */
    public Ticket submit(String requestId, Priority priority, ProofRequest request) {
        throw new UnsupportedOperationException();
    }

    /** Waits for a job by its id; empty if the id is unknown or its result is no longer kept. */
    public Optional<Ticket> await(String jobId) {
        throw new UnsupportedOperationException();
    }

    /** Cancels a job, and returns whether it was unfinished. Callers who joined it under other ids keep it running. */
    public boolean cancel(String jobId) {
        throw new UnsupportedOperationException();
    }

    /** Loads a circuit's parameters on every card that serves it; fails with an {@link EngineException}. */
    public CompletableFuture<Preloaded> preload(CircuitId circuit) {
        throw new UnsupportedOperationException();
    }

    /** Evicts a circuit's parameters at the next task boundary; for WinningPoSt, fails with an {@link EngineException}. */
    public CompletableFuture<Evicted> evict(CircuitId circuit) {
        throw new UnsupportedOperationException();
    }

    public Snapshot snapshot() {
        throw new UnsupportedOperationException();
    }

    /**
     * Starts no more sealing jobs, and answers those that have not begun. PoSt is served until {@link #close}.
     *
     * @return completes when no job is left, or when the drain timeout has passed
     */
    public CompletableFuture<Void> drain() {
        throw new UnsupportedOperationException();
    }

    /** Answers every waiter, frees the cards and all memory, and ends every thread. */
    @Override
    public void close() {}
}
