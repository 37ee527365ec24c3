package cuzk4j.cuda.prover;

import cuzk4j.cuda.bases.Disk;
import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.CardMemory;
import cuzk4j.cuda.driver.Extent;
import cuzk4j.cuda.plan.Claim;
import cuzk4j.cuda.plan.Layout;
import cuzk4j.cuda.plan.MemoryNeeds;
import cuzk4j.cuda.plan.Planner;
import cuzk4j.cuda.task.Limits;
import cuzk4j.cuda.task.Workspace;
import cuzk4j.groth16.backend.Arrangement;
import cuzk4j.groth16.backend.Footprint;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.groth16.params.BaseFile;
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
public final class Arranger implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Arranger.class);

    /** The known-answer test keeps this much, however many urgent keys are loaded. */
    private static final long TEST_BYTES = 2 * CardMemory.PAGE;

    /** The driver's own use of the card drifts by less than this, which must not move any bases. */
    private static final long NOTABLE_BYTES = 128 << 20;

    private final CardMemory memory;
    private final Limits limits;
    private final Disk disk;
    private final Workspace bulk;
    private final Workspace urgent;
    private final List<CudaKey> keys = new ArrayList<>();
    private Arrangement arrangement = Arrangement.DEFAULT;
    private CompletableFuture<?> scratchGrowth = CompletableFuture.allOf();
    private long plannedRoom;
    private long tableSpare;
    private boolean due;

    public Arranger(Card card, CardMemory memory, Limits limits) {
        this.memory = memory;
        this.limits = limits;
        disk = new Disk(card, limits);
        bulk = new Workspace(card, memory, Lane.BULK);
        urgent = new Workspace(card, memory, Lane.URGENT);
        bulk.betweenTasks(this::settle);
    }

    /** Takes all that the urgent lane will need. */
    public void open() {
        require(urgentBytes());
        urgent.resize(Planner.URGENT_SCRATCH);
        Extent.await(memory.keepSpare(urgentSpare()));
    }

    public long busyNanos() {
        return bulk.busyNanos() + urgent.busyNanos();
    }

    /** What the key could not do without. */
    public Footprint plan(KeyOrder order) {
        MemoryNeeds needs = order.needs();
        if (order.lane() == Lane.URGENT) {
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
        List<Claim> claims = new ArrayList<>(claims());
        claims.add(claim(order, OptionalLong.empty()));
        CardMemory.Room room = require(urgentBytes() + Planner.leastBytes(claims));
        return order.source() instanceof BaseFile
                ? new Footprint(0, 0, needs.baseBytes())
                : place(claims, steady(room)).footprints().getLast();
    }

    public void arrange(Arrangement wanted) {
        disk.limitRate(wanted.readRate());
        due |= !wanted.equals(arrangement)
                || steady(memory.room()) > plannedRoom
                || scratchGrowth.isCompletedExceptionally()
                || keys.stream().anyMatch(key -> key.isLoaded() && key.bases().isStalled());
        arrangement = wanted;
        settle();
    }

    /** Gives back the bulk lane's memory, if it has no key. */
    public void trim() {
        if (bulkKeys().isEmpty() && bulk.isFree()) {
            bulk.extent().shrink(0);
            tableSpare = 0;
            keepSpare();
        }
    }

    @Override
    public void close() {
        List.copyOf(keys).forEach(CudaKey::close);
        disk.close();
    }

    /** A key that has no memory yet. It gets that at once if it is urgent, and otherwise from {@link #settle}. */
    CudaKey admit(KeyOrder order) {
        bulk.card().enter();
        Footprint footprint = plan(order);
        boolean isUrgent = order.lane() == Lane.URGENT;
        CudaKey key = new CudaKey(order, isUrgent ? urgent : bulk, memory, disk, limits, this::remove);
        keys.add(key);
        if (isUrgent) {
            key.bases().aimFor(footprint);
            key.granted(key.extent().grow(key.bases().extentBytes(), 0));
            keepSpare();
        } else {
            due = true;
            noteHeadroom();
        }
        return key;
    }

    /** Carries out a new plan, if one is due and no task is in the way. */
    void settle() {
        if (!due || !bulk.isFree()) {
            return;
        }
        due = false;
        plannedRoom = steady(memory.room());
        List<CudaKey> placed = bulkKeys();
        scratchGrowth = CompletableFuture.allOf();
        if (!placed.isEmpty()) {
            carryOut(place(claims(), plannedRoom), placed);
        }
        keepSpare();
        keys.stream().filter(CudaKey::isLoaded).forEach(this::fill);
    }

    void fill(CudaKey key) {
        key.bases().fill(arrangement.hostBytes());
    }

    /** Whether the scratch has grown as far as it will. */
    boolean scratchIsSettled() {
        return scratchGrowth.isDone();
    }

    /** Everything shrinks before anything grows, and what is needed grows before what is only useful. */
    private void carryOut(Layout layout, List<CudaKey> placed) {
        for (int i = 0; i < placed.size(); i++) {
            placed.get(i).bases().aimFor(layout.footprints().get(i));
        }
        bulk.extent().shrink(layout.scratchBytes());
        CompletableFuture<Void> least = bulk.extent().grow(layout.leastScratch(), urgentSpare());
        for (CudaKey key : placed) {
            if (!key.isGranted()) {
                key.granted(CompletableFuture.allOf(least, key.extent().grow(key.neededBytes(), urgentSpare())));
            }
        }
        tableSpare = layout.spareBytes();
        scratchGrowth = bulk.extent().grow(layout.scratchBytes(), urgentSpare() + tableSpare);
    }

    private void remove(CudaKey key) {
        keys.remove(key);
        due |= !key.workspace().isUrgent();
        keepSpare();
    }

    /** Nothing waits for this: a reserve that cannot be had now is tried for again with the next change. */
    private void keepSpare() {
        var _ = memory.keepSpare(urgentSpare() + tableSpare);
    }

    private long steady(CardMemory.Room room) {
        boolean drifted = Math.abs(room.besideHeadroom() - plannedRoom) < NOTABLE_BYTES;
        return drifted ? Math.min(plannedRoom, room.withHeadroom()) : room.besideHeadroom();
    }

    private Layout place(List<Claim> claims, long room) {
        return Planner.place(claims, room - urgentBytes(), arrangement.hostBytes(), limits);
    }

    /** The headroom gives way to what cannot run otherwise, but the cap does not. */
    private CardMemory.Room require(long bytes) {
        CardMemory.Room room = memory.room();
        if (bytes > room.withHeadroom() && bytes > memory.reserved()) {
            boolean passing = bytes <= room.alone();
            long available = Math.max(0, passing ? room.withHeadroom() : room.alone());
            throw new InsufficientMemoryException(memory.name(), bytes, available, passing);
        }
        return room;
    }

    private void noteHeadroom() {
        CardMemory.Room room = memory.room();
        long least = urgentBytes() + Planner.leastBytes(claims());
        if (least > room.besideHeadroom() + CardMemory.PAGE) {
            LOG.warn(
                    "{} needs {} MiB to prove, so the headroom for other processes shrinks to {} MiB",
                    memory.name(),
                    least >> 20,
                    Math.max(0, room.withHeadroom() - least) >> 20);
        }
    }

    private List<CudaKey> bulkKeys() {
        return keys.stream().filter(key -> !key.workspace().isUrgent()).toList();
    }

    private List<Claim> claims() {
        return bulkKeys().stream()
                .map(key -> claim(key.order(), key.fixedBytes()))
                .toList();
    }

    private Claim claim(KeyOrder order, OptionalLong fixedBytes) {
        return new Claim(
                order.needs(), arrangement.usageOf(order.circuit()), order.source() instanceof BaseFile, fixedBytes);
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
                .mapToLong(key -> CardMemory.rounded(key.bases().extentBytes()))
                .sum();
    }
}
