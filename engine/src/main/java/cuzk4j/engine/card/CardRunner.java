package cuzk4j.engine.card;

import static java.util.Objects.requireNonNull;

import cuzk4j.engine.host.Threads;
import cuzk4j.engine.model.CardSpec;
import cuzk4j.engine.runtime.Failures;
import cuzk4j.engine.runtime.Registry;
import cuzk4j.engine.runtime.Services;
import cuzk4j.engine.scheduler.Command;
import cuzk4j.engine.scheduler.Event;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.BackendInfo;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import cuzk4j.groth16.backend.PlacementHints;
import cuzk4j.groth16.params.SrsSource;
import cuzk4j.support.TimeSource;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one thread that owns a card. It takes up commands between steps and does nothing slow itself. When a task ends,
 * this thread runs the scheduler itself, so the next command is in the inbox without any delay.
 */
public final class CardRunner {
    private static final Logger LOG = LoggerFactory.getLogger(CardRunner.class);

    /** Opening may have to compile the kernels. */
    private static final Duration OPENING_TIMEOUT = Duration.ofMinutes(15);

    /** How often the back end is asked where its bases are, and whether other programs have given memory back. */
    private static final Duration REVIEW_PERIOD = Duration.ofSeconds(2);

    /** Stands in the inbox for {@link Command.Enable}. */
    private record EnableRequest() implements Runnable {
        @Override
        public void run() {}
    }

    private final int index;
    private final CardSpec spec;
    private final Services services;
    private final TimeSource time;
    private final Watchdog watchdog;
    private final Lanes lanes;
    private final BlockingQueue<Runnable> inbox = new LinkedBlockingQueue<>();
    private final Map<Long, CardKey> keys = new ConcurrentHashMap<>();
    private final Thread thread;

    private volatile @Nullable Backend backend;
    private volatile boolean disabled;
    private volatile boolean closing;
    private boolean wasDisabled;
    private boolean selfTestDue;
    private PlacementHints hints = PlacementHints.DEFAULT;
    private long reviewedAt;

    public CardRunner(int index, CardSpec spec, Services services, Supplier<Duration> stallTimeout, TimeSource time) {
        this.index = index;
        this.spec = spec;
        this.services = services;
        this.time = time;
        this.reviewedAt = time.nanoTime();
        this.watchdog = new Watchdog(
                stallTimeout,
                unresponsive -> services.events().accept(new Event.CardUnresponsive(index, unresponsive)),
                this::overdue);
        this.lanes = new Lanes(services.events(), stallTimeout, time);
        this.thread = Threads.named("card-" + index).newThread(this::run);
    }

    public void start() {
        thread.start();
    }

    public Backend backend() {
        return requireNonNull(backend);
    }

    /** Empty until the card is open. It never waits for the card. */
    public Optional<BackendInfo> info() {
        return Optional.ofNullable(backend).map(Backend::info);
    }

    public void addLoadProgress(Map<Long, Double> byKey) {
        keys.forEach((id, key) -> byKey.put(id, key.progress));
    }

    /** Call it once in each period. */
    public void watch(Duration period) {
        watchdog.tick(period);
    }

    public void accept(Command.ForCard command) {
        switch (command) {
            case Command.Load load -> {
                CardKey key = keys.computeIfAbsent(
                        load.key(), id -> new CardKey(id, load.circuit(), index, backend(), services));
                services.background().execute(() -> openSource(key, load));
            }
            case Command.Run run -> {
                CardKey key = key(run.key());
                CardPass pass = new CardPass(run, key, members(run), services);
                inbox.add(() -> lanes.add(pass, run.rank()));
            }
            case Command.Abandon abandon ->
                inbox.add(() -> lanes.abandon(work -> work instanceof CardPass pass && pass.id == abandon.pass()));
            case Command.Unload unload -> inbox.add(() -> unload(key(unload.key())));
            case Command.Place place ->
                inbox.add(() -> {
                    hints = place.hints().compile();
                    review();
                });
            case Command.Trim _ -> inbox.add(() -> backend().trim());
            case Command.SelfTest _ -> inbox.add(() -> selfTestDue = true);
            case Command.Enable _ -> inbox.add(new EnableRequest());
            case Command.Disable _ -> {
                disabled = true;
                inbox.add(() -> {});
            }
        }
    }

    /** Has the thread free the card and end. Returns the thread, unless it is stuck and not worth waiting for. */
    public Optional<Thread> close() {
        closing = true;
        inbox.add(() -> {});
        return thread.isAlive() && !watchdog.stuck() ? Optional.of(thread) : Optional.empty();
    }

    private CardKey key(long id) {
        return requireNonNull(keys.get(id));
    }

    private List<CardPass.Member> members(Command.Run run) {
        Registry registry = services.registry();
        return run.members().stream()
                .map(member -> new CardPass.Member(
                        registry.job(member.job()), member.partition(), registry.witness(member.buffer())))
                .toList();
    }

    private void run() {
        serve(new Event.CardReady(index));
        while (awaitEnable()) {
            disabled = false;
            wasDisabled = true;
            serve(new Event.CardEnabled(index));
        }
        // Other cards may read witness memory that this back end allocated, so even a lost one stays open until now.
        Backend open = backend;
        if (open != null) {
            ignoringFailure(open::close);
        }
    }

    /** Tests the card and works until it is disabled or closed. */
    private void serve(Event passed) {
        try {
            while (!openAndTest()) {
                time.sleep(REVIEW_PERIOD);
                if (closing) {
                    return;
                }
            }
            services.events().accept(passed);
            while (!disabled && !closing) {
                turn();
            }
        } catch (RuntimeException | Error | InterruptedException e) {
            services.events().accept(Failures.cardLost(index, e));
        }
        ignoringFailure(() -> lanes.abandon(_ -> true));
        keys.values().forEach(key -> ignoringFailure(key::close));
        keys.clear();
        services.events().accept(new Event.CardQuiesced(index));
    }

    /** Returns false if other processes hold the memory that it needs. An operator who enables a card gets an error instead. */
    private boolean openAndTest() {
        try {
            if (backend == null) {
                watchdog.guard(OPENING_TIMEOUT, this::open);
            }
            watchdog.guard(() -> KnownAnswerTest.run(backend()));
            return true;
        } catch (InsufficientMemoryException e) {
            if (!e.isTransient() || wasDisabled) {
                throw e;
            }
            services.events().accept(new Event.CardOutOfMemory(index, String.valueOf(e.getMessage())));
            return false;
        }
    }

    private void open() {
        Backend opened = spec.open().apply(services.pool().workers(lanes::currentRank, () -> false));
        opened.throttleReads(services.parameters().throttle());
        backend = opened;
        BackendInfo info = opened.info();
        LOG.info(
                "{} is {} ({})",
                spec.id(),
                info.name(),
                spec.id().uuid().isEmpty() ? info.kind() : spec.id().uuid());
    }

    private void turn() throws InterruptedException {
        if (selfTestDue && !lanes.hasUrgentWork()) {
            selfTestDue = false;
            watchdog.guard(this::selfTest);
        }
        Runnable command = lanes.idle() ? awaitCommand() : inbox.poll();
        watchdog.guard(command == null ? lanes::step : command);
        if (time.nanoTime() - reviewedAt >= REVIEW_PERIOD.toNanos() && !lanes.hasUrgentWork()) {
            watchdog.guard(this::review);
        }
    }

    /** Null if a review is due first. */
    private @Nullable Runnable awaitCommand() throws InterruptedException {
        AtomicReference<@Nullable Runnable> command = new AtomicReference<>();
        time.await(
                (limit, unit) -> {
                    command.set(inbox.poll(limit, unit));
                    return command.get() != null;
                },
                REVIEW_PERIOD);
        return command.get();
    }

    /** A test that finds no memory says nothing about the card. Its proofs are verified all the same. */
    private void selfTest() {
        try {
            KnownAnswerTest.run(backend());
        } catch (InsufficientMemoryException e) {
            LOG.warn("{} could not be tested: {}", spec.id(), e.getMessage());
        }
    }

    private void review() {
        reviewedAt = time.nanoTime();
        backend().place(hints);
        keys.values().forEach(CardKey::reportMoves);
    }

    /** Runs in the background, and hands the source to the card's thread. */
    private void openSource(CardKey key, Command.Load load) {
        try {
            SrsSource source = services.parameters().open(key.circuit);
            inbox.add(() -> admit(key, source, load));
        } catch (RuntimeException | Error e) {
            services.events().accept(new Event.KeyFailed(key.id, Failures.of(e)));
        }
    }

    /** The key may have been unloaded while its files were being opened. */
    private void admit(CardKey key, SrsSource source, Command.Load load) {
        try {
            key.admit(source, load.hostBytes());
            if (keys.containsKey(key.id)) {
                lanes.add(key, load.rank());
            }
        } catch (RuntimeException e) {
            if (Failures.losesCard(e)) {
                throw e;
            }
            services.events().accept(key.fail(e));
        } finally {
            if (!keys.containsKey(key.id)) {
                key.close();
            }
        }
    }

    private void unload(CardKey key) {
        lanes.abandon(key::equals);
        keys.remove(key.id);
        key.close();
        services.events().accept(new Event.Unloaded(key.id));
        review();
    }

    private void overdue(Duration limit) {
        String reason = "it has not answered for %.1f s".formatted(limit.toMillis() / 1000.0);
        services.events().accept(new Event.CardLost(index, reason));
    }

    /** Drops the commands that were meant for the card before it was disabled. Returns false when the engine closes. */
    private boolean awaitEnable() {
        try {
            while (!closing) {
                if (inbox.take() instanceof EnableRequest) {
                    return true;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return false;
    }

    private void ignoringFailure(Runnable cleanUp) {
        try {
            watchdog.guard(cleanUp);
        } catch (RuntimeException e) {
            LOG.debug("{} could not be cleaned up", spec.id(), e);
        }
    }
}
