package cuzk4j.cuda;

import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.CardMemory;
import cuzk4j.cuda.driver.CudaDevice;
import cuzk4j.cuda.driver.CudaOptions;
import cuzk4j.cuda.driver.PinnedMemory;
import cuzk4j.cuda.prover.CardSetup;
import cuzk4j.cuda.prover.CudaKey;
import cuzk4j.cuda.prover.KeyLoad;
import cuzk4j.cuda.prover.MemoryNeeds;
import cuzk4j.cuda.prover.Placement;
import cuzk4j.cuda.prover.Planner;
import cuzk4j.cuda.task.Limits;
import cuzk4j.cuda.task.Workspace;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.BackendInfo;
import cuzk4j.groth16.backend.DeviceException;
import cuzk4j.groth16.backend.Footprint;
import cuzk4j.groth16.backend.HostMemory;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.groth16.backend.ProvingKey;
import cuzk4j.groth16.backend.Task;
import cuzk4j.groth16.params.PointSink;
import cuzk4j.groth16.params.SeededSrs;
import cuzk4j.groth16.params.SrsSource;
import cuzk4j.r1cs.Circuit;
import java.util.ArrayList;
import java.util.List;

/** Proves on one card. Memory is taken when the back end opens and when a key loads, and never while proving. */
public final class CudaBackend implements Backend {
    private final Card card;
    private final Limits limits;
    private final CardMemory memory;
    private final Planner planner;
    private final Workspace bulk;
    private final Workspace urgent;
    private final List<CudaKey> keys = new ArrayList<>();
    private volatile long lastFree;
    private boolean closed;

    /**
     * Opens a card.
     *
     * @throws InsufficientMemoryException if the options and other processes leave too little for full-size sectors
     */
    public CudaBackend(int ordinal, CudaOptions options) {
        this(ordinal, options, Limits.DEFAULT);
    }

    CudaBackend(int ordinal, CudaOptions options, Limits limits) {
        this.limits = limits;
        card = new Card(ordinal);
        memory = new CardMemory(card, options);
        planner = new Planner(memory.name(), limits);
        bulk = new Workspace(card, memory, Lane.BULK);
        urgent = new Workspace(card, memory, Lane.URGENT);
        try {
            if (memory.available() < limits.leastBytes()) {
                throw new InsufficientMemoryException(
                        memory.name() + ", within its cap and beside " + options.headroomBytes()
                                + " bytes of headroom,",
                        limits.leastBytes() + card.contextBytes(),
                        Math.max(0, memory.available() + card.contextBytes()));
            }
            urgent.resize(limits.urgentBytes());
        } catch (RuntimeException e) {
            close();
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
                freeBytes(),
                memory.reserved(),
                bulk.busyNanos() + urgent.busyNanos());
    }

    @Override
    public Footprint plan(Circuit circuit, SrsSource source, Lane lane) {
        return placement(circuit, lane, Planner.PROVING_QUERIES).footprint();
    }

    @Override
    public Task<ProvingKey> load(Circuit circuit, SrsSource source, Lane lane) {
        return new KeyLoad(() -> place(circuit, source, lane, Planner.PROVING_QUERIES), memory, source);
    }

    @Override
    public Task<VerifyingKey> setup(Circuit circuit, Trapdoor trapdoor, PointSink sink) {
        return new CardSetup(bulk, () -> place(circuit, new SeededSrs(trapdoor), Lane.BULK, List.of()), trapdoor, sink);
    }

    @Override
    public HostMemory allocateHost(long bytes) {
        return new PinnedMemory(card, bytes);
    }

    @Override
    public void trim() {
        card.enter();
        if (bulkDemands().isEmpty()) {
            bulk.resize(0);
        }
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            card.enterQuietly();
            List.copyOf(keys).forEach(CudaKey::close);
            memory.close();
            card.close();
        }
    }

    /** Status must stay readable when the card is gone, so the last answer stands in. */
    private synchronized long freeBytes() {
        if (!closed) {
            try {
                card.enter();
                lastFree = memory.free();
            } catch (DeviceException _) {
                // The card's own thread meets the same fault, and reports it.
            }
        }
        return lastFree;
    }

    private Placement placement(Circuit circuit, Lane lane, List<Query> queries) {
        card.enter();
        MemoryNeeds demand = MemoryNeeds.of(card, limits, circuit);
        return lane == Lane.URGENT
                ? planner.urgent(demand, memory.available())
                : planner.bulk(demand, queries, bulkDemands(), bulk.scratch().bytes(), memory.available());
    }

    private CudaKey place(Circuit circuit, SrsSource source, Lane lane, List<Query> queries) {
        Placement placement = placement(circuit, lane, queries);
        Workspace workspace = lane == Lane.URGENT ? urgent : bulk;
        workspace.resize(placement.scratchBytes());
        CudaKey key = new CudaKey(workspace, memory, limits, placement, source, keys::remove);
        keys.add(key);
        return key;
    }

    private List<MemoryNeeds> bulkDemands() {
        return keys.stream()
                .filter(key -> !key.workspace().isUrgent())
                .map(CudaKey::demand)
                .toList();
    }
}
