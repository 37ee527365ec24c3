package cuzk4j.cuda;

import cuzk4j.cuda.bases.PinnedCache;
import cuzk4j.cuda.calibration.BusSpeed;
import cuzk4j.cuda.calibration.Calibration;
import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.CardMemory;
import cuzk4j.cuda.driver.CudaDevice;
import cuzk4j.cuda.driver.CudaOptions;
import cuzk4j.cuda.driver.PinnedMemory;
import cuzk4j.cuda.prover.CardSetup;
import cuzk4j.cuda.prover.KeyLoad;
import cuzk4j.cuda.prover.KeyRequest;
import cuzk4j.cuda.prover.MemoryManager;
import cuzk4j.cuda.task.Limits;
import cuzk4j.groth16.KeyForm;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.BackendInfo;
import cuzk4j.groth16.backend.Footprint;
import cuzk4j.groth16.backend.HostMemory;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.groth16.backend.PlacementHints;
import cuzk4j.groth16.backend.ProvingKey;
import cuzk4j.groth16.backend.Task;
import cuzk4j.groth16.params.PointSink;
import cuzk4j.groth16.params.SeededSrs;
import cuzk4j.groth16.params.SrsSource;
import cuzk4j.r1cs.Circuit;
import cuzk4j.support.CacheDirectory;
import cuzk4j.support.ReadThrottle;
import java.util.List;
import java.util.function.BiFunction;

/** Proves on one card. Memory is taken when the back end opens and for keys, and never by a proving task. */
public final class CudaBackend implements Backend {
    private final Card card;
    private final Limits limits;
    private final CardMemory memory;
    private final MemoryManager manager;
    private boolean closed;

    /**
     * Opens a card.
     *
     * @param cache the same for all cards of the process
     * @throws InsufficientMemoryException if the cap or other processes leave too little even for the urgent lane
     */
    public CudaBackend(int ordinal, CudaOptions options, PinnedCache cache) {
        this(ordinal, options, cache, CudaBackend::calibrated);
    }

    CudaBackend(int ordinal, CudaOptions options, PinnedCache cache, BiFunction<Card, CardMemory, Limits> tuner) {
        card = new Card(ordinal);
        memory = new CardMemory(card, options);
        try {
            limits = tuner.apply(card, memory);
            manager = new MemoryManager(card, memory, cache, limits);
            manager.open();
        } catch (RuntimeException e) {
            memory.close();
            card.close();
            throw e;
        }
    }

    @Override
    public BackendInfo info() {
        CudaDevice device = card.device();
        return new BackendInfo(
                "cuda",
                device.ordinal(),
                device.name(),
                device.totalBytes(),
                memory.lastFree(),
                memory.reserved(),
                manager.busyNanos());
    }

    @Override
    public Footprint plan(Circuit circuit, SrsSource source, Lane lane) {
        card.makeCurrent();
        return manager.plan(KeyRequest.of(limits, circuit, source, lane));
    }

    @Override
    public Task<ProvingKey> load(Circuit circuit, SrsSource source, Lane lane) {
        return new KeyLoad(manager, KeyRequest.of(limits, circuit, source, lane));
    }

    @Override
    public void place(PlacementHints hints) {
        card.makeCurrent();
        manager.place(hints);
    }

    @Override
    public void throttleReads(ReadThrottle throttle) {
        manager.throttleReads(throttle);
    }

    @Override
    public Task<VerifyingKey> setup(Circuit circuit, Trapdoor trapdoor, PointSink sink) {
        KeyRequest request = KeyRequest.of(limits, circuit, new SeededSrs(trapdoor), Lane.BULK);
        return new CardSetup<>(manager, request, List.of(Query.values()), sink, ProvingKey::verifyingKey);
    }

    @Override
    public Task<KeyForm> setupPrepared(Circuit circuit, Trapdoor trapdoor, PointSink sink) {
        KeyRequest request = KeyRequest.of(limits, circuit, new SeededSrs(trapdoor, true), Lane.BULK);
        return new CardSetup<>(manager, request, Query.PREPARED, sink, ProvingKey::form);
    }

    @Override
    public HostMemory allocateHost(long bytes) {
        return new PinnedMemory(card, bytes);
    }

    @Override
    public double uploadRate() {
        card.makeCurrent();
        return BusSpeed.of(card, memory);
    }

    @Override
    public void trim() {
        manager.trim();
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            card.makeCurrentQuietly();
            manager.close();
            memory.close();
            card.close();
        }
    }

    private static Limits calibrated(Card card, CardMemory memory) {
        return Limits.DEFAULT.withSpeeds(Calibration.of(card, memory, CacheDirectory.writable("calibration")));
    }
}
