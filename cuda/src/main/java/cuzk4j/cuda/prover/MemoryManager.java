package cuzk4j.cuda.prover;

import cuzk4j.cuda.bases.PinnedCache;
import cuzk4j.cuda.bases.ReaderPool;
import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.CardMemory;
import cuzk4j.cuda.driver.GrowableBuffer;
import cuzk4j.cuda.plan.KeyDemand;
import cuzk4j.cuda.plan.MemoryNeeds;
import cuzk4j.cuda.plan.MemoryPlan;
import cuzk4j.cuda.plan.Planner;
import cuzk4j.cuda.task.Limits;
import cuzk4j.cuda.task.Workspace;
import cuzk4j.groth16.backend.Footprint;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.groth16.backend.PlacementHints;
import cuzk4j.groth16.params.BaseFile;
import cuzk4j.support.ReadThrottle;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one card's memory as the {@link Planner} wants it. A new plan takes effect between two tasks of the bulk lane:
 * memory is given up at once, and new memory arrives in the background. What a loaded key cannot do without is never
 * given up, so no other process can take it.
 */
public final class MemoryManager implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(MemoryManager.class);

    /** Spare pages for the known-answer test's key, which are kept however many urgent keys are loaded. */
    private static final long TEST_BYTES = 2 * CardMemory.PAGE;

    /** The driver's own use of the card drifts by less than this, which must not move any bases. */
    private static final long DRIFT_BYTES = 128 << 20;

    private final CardMemory memory;
    private final PinnedCache cache;
    private final Limits limits;
    private final ReaderPool readers;
    private final Workspace bulk;
    private final Workspace urgent;
    private final List<CudaKey> keys = new ArrayList<>();
    private PlacementHints hints = PlacementHints.DEFAULT;
    private CompletableFuture<?> scratchGrowth = CompletableFuture.allOf();
    private long plannedCapacity;
    private long tableSpare;
    private boolean replanDue;

    public MemoryManager(Card card, CardMemory memory, PinnedCache cache, Limits limits) {
        this.cache = cache;
        this.memory = memory;
        this.limits = limits;
        readers = new ReaderPool(card, limits);
        bulk = new Workspace(card, memory, Lane.BULK);
        urgent = new Workspace(card, memory, Lane.URGENT);
        bulk.betweenTasks(() -> {
            releaseCopiedSlabs();
            replan();
        });
    }

    /** Takes all that the urgent lane will need. */
    public void open() {
        require(urgentBytes());
        urgent.resize(Planner.URGENT_SCRATCH);
        GrowableBuffer.await(memory.keepSpare(urgentSpare()));
    }

    public long busyNanos() {
        return bulk.busyNanos() + urgent.busyNanos();
    }

    /** Where the key's bases would be at first, or throws if the card cannot hold its tables and scratch. */
    public Footprint plan(KeyRequest request) {
        MemoryNeeds needs = request.needs();
        if (request.lane() == Lane.URGENT) {
            if (needs.leastScratch() > Planner.URGENT_SCRATCH) {
                throw new InsufficientMemoryException(
                        memory.name() + "'s urgent lane", needs.leastScratch(), Planner.URGENT_SCRATCH);
            }
            long beyondReserve = needs.tableBytes() + needs.baseBytes() - urgentSpare();
            if (beyondReserve > 0) {
                require(memory.reserved() + beyondReserve);
            }
            return new Footprint(needs.baseBytes(), 0);
        }
        KeyDemand demand = demand(request, OptionalLong.empty());
        CardMemory.Capacity capacity = require(urgentBytes() + Planner.leastBytes(List.of(demand)));
        List<KeyDemand> demands = new ArrayList<>(demands());
        demands.add(demand);
        try {
            require(urgentBytes() + Planner.leastBytes(demands));
        } catch (InsufficientMemoryException e) {
            throw e.besideOtherKeys();
        }
        return request.source() instanceof BaseFile
                ? new Footprint(0, 0, needs.baseBytes())
                : place(demands, ignoringDrift(capacity)).footprints().getLast();
    }

    public void throttleReads(ReadThrottle throttle) {
        readers.throttleWith(throttle);
    }

    public void place(PlacementHints wanted) {
        if (wanted.hostBytes() != hints.hostBytes()) {
            cache.setAllowance(wanted.hostBytes());
        }
        releaseCopiedSlabs();
        replanDue |= ignoringDrift(memory.capacity()) > plannedCapacity
                || !wanted.usage().equals(hints.usage())
                || scratchGrowth.isCompletedExceptionally()
                || keys.stream().anyMatch(key -> key.isLoaded() && key.bases().needsLoad());
        hints = wanted;
        replan();
    }

    /** Gives back the bulk lane's memory, if it has no key. */
    public void trim() {
        if (bulkKeys().isEmpty() && bulk.isFree()) {
            bulk.buffer().shrink(0);
            tableSpare = 0;
            keepSpare();
        }
    }

    @Override
    public void close() {
        List.copyOf(keys).forEach(CudaKey::close);
        readers.close();
    }

    /** A key that has no memory yet. It gets that at once if it is urgent, and otherwise from {@link #replan}. */
    CudaKey admit(KeyRequest request) {
        bulk.card().makeCurrent();
        Footprint footprint = plan(request);
        boolean isUrgent = request.lane() == Lane.URGENT;
        CudaKey key = new CudaKey(request, isUrgent ? urgent : bulk, memory, readers, cache, limits, this::remove);
        keys.add(key);
        if (isUrgent) {
            key.bases().setTarget(footprint);
            key.setAllocation(key.buffer().grow(key.bases().bufferBytes(), 0));
            keepSpare();
        } else {
            replanDue = true;
            warnIfHeadroomShrinks();
        }
        return key;
    }

    /** Carries out a new plan, if one is due and no task is in the way. */
    void replan() {
        if (!replanDue || !bulk.isFree()) {
            return;
        }
        replanDue = false;
        plannedCapacity = ignoringDrift(memory.capacity());
        List<CudaKey> placed = bulkKeys();
        scratchGrowth = CompletableFuture.allOf();
        if (!placed.isEmpty()) {
            apply(place(demands(), plannedCapacity), placed);
        }
        keepSpare();
        requestPinning();
        keys.stream().filter(CudaKey::isLoaded).forEach(key -> key.bases().load());
    }

    /** Whether the scratch has grown as far as it will. */
    boolean scratchHasGrown() {
        return scratchGrowth.isDone();
    }

    /** Shrinks every buffer first. Then grows the least scratch and the tables, and the optional scratch last. */
    private void apply(MemoryPlan memoryPlan, List<CudaKey> placed) {
        for (int i = 0; i < placed.size(); i++) {
            placed.get(i).bases().setTarget(memoryPlan.footprints().get(i));
        }
        bulk.buffer().shrink(memoryPlan.scratchBytes());
        CompletableFuture<Void> least = bulk.buffer().grow(memoryPlan.leastScratch(), urgentSpare());
        for (CudaKey key : placed) {
            if (!key.hasAllocation()) {
                key.setAllocation(CompletableFuture.allOf(least, key.buffer().grow(key.neededBytes(), urgentSpare())));
            }
        }
        tableSpare = memoryPlan.spareBytes();
        scratchGrowth = bulk.buffer().grow(memoryPlan.scratchBytes(), urgentSpare() + tableSpare);
    }

    private void remove(CudaKey key) {
        keys.remove(key);
        replanDue |= !key.workspace().isUrgent();
        keepSpare();
        requestPinning();
    }

    private void requestPinning() {
        cache.request(
                this,
                bulkKeys().stream()
                        .flatMap(key -> key.bases().pinRequests(demand(key.request(), key.fixedBytes())::reads))
                        .toList());
    }

    private void releaseCopiedSlabs() {
        keys.forEach(key -> key.bases().releaseCopiedSlabs());
    }

    /** Refills the spare pages in the background. If the card is too full for that, the next change tries again. */
    private void keepSpare() {
        var _ = memory.keepSpare(urgentSpare() + tableSpare);
    }

    private long ignoringDrift(CardMemory.Capacity capacity) {
        boolean drifted = Math.abs(capacity.keepingHeadroom() - plannedCapacity) < DRIFT_BYTES;
        return drifted ? Math.min(plannedCapacity, capacity.usingHeadroom()) : capacity.keepingHeadroom();
    }

    /** The plan names all bases that may be pinned. The cache, which other cards share, decides which are. */
    private MemoryPlan place(List<KeyDemand> demands, long capacity) {
        return Planner.place(demands, capacity - urgentBytes(), Long.MAX_VALUE, limits);
    }

    /** Throws unless the back end may hold so much. For that it may use the headroom, but never pass the cap. */
    private CardMemory.Capacity require(long bytes) {
        CardMemory.Capacity capacity = memory.capacity();
        if (bytes > capacity.usingHeadroom() && bytes > memory.reserved()) {
            boolean isTransient = bytes <= capacity.alone();
            long available = Math.max(0, isTransient ? capacity.usingHeadroom() : capacity.alone());
            throw new InsufficientMemoryException(memory.name(), bytes, available, isTransient);
        }
        return capacity;
    }

    private void warnIfHeadroomShrinks() {
        CardMemory.Capacity capacity = memory.capacity();
        long least = urgentBytes() + Planner.leastBytes(demands());
        if (least > capacity.keepingHeadroom() + CardMemory.PAGE) {
            LOG.warn(
                    "{} needs {} MiB to prove, so the headroom for other processes shrinks to {} MiB",
                    memory.name(),
                    least >> 20,
                    Math.max(0, capacity.usingHeadroom() - least) >> 20);
        }
    }

    private List<CudaKey> bulkKeys() {
        return keys.stream().filter(key -> !key.workspace().isUrgent()).toList();
    }

    private List<KeyDemand> demands() {
        return bulkKeys().stream()
                .map(key -> demand(key.request(), key.fixedBytes()))
                .toList();
    }

    private KeyDemand demand(KeyRequest request, OptionalLong fixedBytes) {
        return new KeyDemand(
                request.needs(), hints.usageOf(request.circuit()), request.source() instanceof BaseFile, fixedBytes);
    }

    private long urgentBytes() {
        return Planner.URGENT_SCRATCH + urgentKeyBytes() + urgentSpare();
    }

    private long urgentSpare() {
        return Math.max(TEST_BYTES, Planner.URGENT_KEYS - urgentKeyBytes());
    }

    private long urgentKeyBytes() {
        return keys.stream()
                .filter(key -> key.workspace().isUrgent())
                .mapToLong(key -> CardMemory.rounded(key.bases().bufferBytes()))
                .sum();
    }
}
