package cuzk4j.engine.runtime;

import static java.util.Objects.requireNonNull;

import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.model.ProofRequest;
import cuzk4j.filecoin.model.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A job's data: first its request, then its statement and what has been computed for each partition. */
public final class JobWork {
    final long serial;
    final String id;
    final ProofKind kind;
    final boolean warmUp;
    final CompletableFuture<Void> released = new CompletableFuture<>();

    private final Map<Integer, PartitionWork> partitions = new HashMap<>();

    /** By partition, its latest witness's wait for a card, once that has begun. */
    private final Map<Integer, Timeline.Open> waits = new HashMap<>();

    private @Nullable ProofRequest request;
    private volatile @Nullable Statement statement;
    private volatile boolean ended;

    JobWork(long serial, String id, ProofRequest request, boolean warmUp) {
        this.serial = serial;
        this.id = id;
        this.kind = request.kind();
        this.request = request;
        this.warmUp = warmUp;
    }

    /** Gives the request to one caller only, who must then complete {@link #released}. */
    synchronized Optional<ProofRequest> takeRequest() {
        Optional<ProofRequest> taken = Optional.ofNullable(request);
        request = null;
        return taken;
    }

    void decoded(Statement decoded) {
        statement = decoded;
    }

    Statement statement() {
        return requireNonNull(statement);
    }

    public synchronized PartitionWork partition(int index) {
        return partitions.computeIfAbsent(index, _ -> new PartitionWork());
    }

    synchronized void beginWitness(int partition) {
        endWait(partition);
        waits.remove(partition);
    }

    /** Opens a partition's wait for a card, once for each witness, and keeps it open until {@link #endWait}. */
    synchronized void beginWait(int partition, Supplier<Timeline.Open> wait) {
        if (!ended) {
            waits.computeIfAbsent(partition, _ -> wait.get());
        }
    }

    public synchronized void endWait(int partition) {
        Timeline.Open wait = waits.get(partition);
        if (wait != null) {
            wait.end();
        }
    }

    boolean ended() {
        return ended;
    }

    synchronized void end() {
        ended = true;
        waits.values().forEach(Timeline.Open::end);
    }
}
