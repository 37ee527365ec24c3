package cuzk4j.engine.host;

import cuzk4j.engine.model.Priority;
import cuzk4j.engine.model.Rank;
import cuzk4j.math.Workers;
import cuzk4j.support.ParallelLoop;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A fixed number of threads that always work on the best-ranked thing there is.
 *
 * <p>Between two items of a parallel loop, a thread turns to any better-ranked work and comes back afterwards. Serial
 * code cannot be left like that, so one further thread takes critical tasks and nothing else. Nor can an item,
 * and a cold PoRep witness has items of 0.3 s, so a few more threads help with critical loops and nothing else.
 */
public final class WorkerPool implements AutoCloseable {
    /** Within a rank the newest comes first, so that a begun task's loops are served before another task begins. */
    private static final Comparator<Entry> ORDER =
            Comparator.comparing(Entry::rank).thenComparing(Entry::number, Comparator.reverseOrder());

    /** WinningPoSt's loops spread well over seven threads, of which one is the caller. */
    private static final int CRITICAL_HELPERS = 6;

    /** A task is a loop of one item for which nobody waits. */
    private record Entry(Rank rank, long number, ParallelLoop loop, boolean task) {
        boolean criticalTask() {
            return task && rank.priority() == Priority.CRITICAL;
        }

        boolean criticalLoop() {
            return !task && rank.priority() == Priority.CRITICAL;
        }
    }

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition anyWork = lock.newCondition();
    private final Condition criticalWork = lock.newCondition();
    private final Condition criticalLoops = lock.newCondition();
    private final TreeSet<Entry> entries = new TreeSet<>(ORDER);
    private final List<Thread> threads = new ArrayList<>();
    private final ThreadLocal<Boolean> mayTurnAside = ThreadLocal.withInitial(() -> false);
    private long lastNumber;
    private boolean closed;

    /** The rank of the first entry, for reading without the lock. */
    private volatile Rank best = Rank.LAST;

    public WorkerPool(int size) {
        for (int i = 0; i < size; i++) {
            threads.add(Threads.named("worker-" + i).newThread(() -> {
                mayTurnAside.set(true);
                serve(anyWork, _ -> true);
            }));
        }
        threads.add(Threads.named("worker-critical").newThread(() -> serve(criticalWork, Entry::criticalTask)));
        for (int i = 0; i < Math.min(CRITICAL_HELPERS, size - 1); i++) {
            threads.add(Threads.named("helper-" + i).newThread(() -> serve(criticalLoops, Entry::criticalLoop)));
        }
        threads.forEach(Thread::start);
    }

    /** Runs a task some time; it must deal with its own failures. */
    public void execute(Rank rank, Runnable task) {
        add(rank, new ParallelLoop(1, _ -> task.run(), () -> false), true, 1);
    }

    /**
     * Workers for one computation. Each loop has the rank that holds when it begins, and ends with a {@link
     * java.util.concurrent.CancellationException} once {@code cancelled} is true.
     */
    public Workers workers(Supplier<Rank> rank, BooleanSupplier cancelled) {
        return (count, body) -> {
            ParallelLoop loop = new ParallelLoop(count, body, cancelled);
            Entry entry = add(rank.get(), loop, false, count - 1);
            do {
                turnAsideFrom(entry.rank);
            } while (runItem(entry));
            loop.await();
        };
    }

    /** Drops the tasks that have not begun, and waits a little for the others. */
    @Override
    public void close() {
        lock.lock();
        try {
            closed = true;
            anyWork.signalAll();
            criticalWork.signalAll();
            criticalLoops.signalAll();
        } finally {
            lock.unlock();
        }
        Threads.await(threads);
    }

    private void serve(Condition signal, Predicate<Entry> wanted) {
        for (Entry entry = take(wanted, signal); entry != null; entry = take(wanted, signal)) {
            help(entry);
        }
    }

    private void turnAsideFrom(Rank rank) {
        while (best.before(rank) && mayTurnAside.get()) {
            Entry better = take(entry -> entry.rank.before(rank), null);
            if (better == null) {
                return;
            }
            help(better);
        }
    }

    private void help(Entry entry) {
        boolean more;
        do {
            more = runItem(entry);
        } while (more && !best.before(entry.rank));
    }

    /** Runs the next item, if there is one. The entry leaves the queue as soon as its last item is claimed. */
    private boolean runItem(Entry entry) {
        int item = entry.loop.claim();
        if (item >= entry.loop.count() - 1) {
            remove(entry);
        }
        if (item < entry.loop.count()) {
            entry.loop.run(item);
        }
        return item < entry.loop.count() - 1;
    }

    private Entry add(Rank rank, ParallelLoop loop, boolean task, int helpers) {
        lock.lock();
        try {
            Entry entry = new Entry(rank, ++lastNumber, loop, task);
            entries.add(entry);
            best = entries.first().rank;
            for (int i = Math.min(helpers, threads.size()); i > 0; i--) {
                anyWork.signal();
            }
            if (entry.criticalTask()) {
                criticalWork.signal();
            } else if (entry.criticalLoop() && helpers > 0) {
                criticalLoops.signalAll();
            }
            return entry;
        } finally {
            lock.unlock();
        }
    }

    private void remove(Entry entry) {
        lock.lock();
        try {
            entries.remove(entry);
            best = entries.isEmpty() ? Rank.LAST : entries.first().rank;
        } finally {
            lock.unlock();
        }
    }

    /** The best wanted entry. Null if the pool is closed, or if there is none and no signal to wait for. */
    private @Nullable Entry take(Predicate<Entry> wanted, @Nullable Condition signal) {
        lock.lock();
        try {
            while (!closed) {
                Entry found = entries.stream().filter(wanted).findFirst().orElse(null);
                if (found != null || signal == null) {
                    return found;
                }
                signal.awaitUninterruptibly();
            }
            return null;
        } finally {
            lock.unlock();
        }
    }
}
