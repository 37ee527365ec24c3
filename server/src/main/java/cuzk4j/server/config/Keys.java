package cuzk4j.server.config;

import cuzk4j.filecoin.CircuitId;
import cuzk4j.filecoin.ProofKind;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import org.tomlj.TomlTable;

/** Every key that the configuration may hold. */
final class Keys {
    private static final Map<String, Key<?>> BY_NAME = new LinkedHashMap<>();
    private static final Map<Key<?>, String> NEEDLESS = new HashMap<>();

    static final Key<Address> LISTEN = key("daemon.listen", value -> Address.parse(Key.text(value)));
    static final Key<Address.Tcp> STATUS_LISTEN = key("daemon.status_listen", Keys::tcpAddress);
    static final Key<List<Subnet>> ALLOW = listKey("daemon.allow", Subnet::parse);
    static final Key<Path> TLS_CERTIFICATE = key("daemon.tls_certificate", Key::path);
    static final Key<Path> TLS_KEY = key("daemon.tls_key", Key::path);
    static final Key<Path> TLS_CLIENT_CA = key("daemon.tls_client_ca", Key::path);
    static final Key<Duration> KEEPALIVE = key("daemon.keepalive", Keys::positiveDuration);
    static final Key<Long> RECEIVE_BUFFER = key("daemon.receive_buffer", Key::size);
    static final Key<Integer> MAX_WAITING_UPLOADS = key("daemon.max_waiting_uploads", Key::count);
    static final Key<Duration> DRAIN_TIMEOUT = key("daemon.drain_timeout", Key::duration);

    static final Key<Path> PARAM_CACHE = key("srs.param_cache", Key::path);
    static final Key<List<CircuitId>> PRELOAD = listKey("srs.preload", CircuitId::parse);

    static final Key<OptionalLong> TOTAL_BUDGET = key("memory.total_budget", Keys::sizeOrAuto);
    static final Key<Long> SAFETY_MARGIN = key("memory.safety_margin", Key::size);
    static final Key<Long> QUEUE_BUDGET = key("memory.queue_budget", Key::size);
    static final Key<Duration> EVICTION_MIN_IDLE = key("memory.eviction_min_idle", Key::duration);

    static final Key<List<Integer>> DEVICES = key("gpus.devices", value -> Key.list(value, Key::count));
    static final Key<Map<Integer, Set<ProofKind>>> KINDS = key("gpus.kinds", Keys::kindsByCard);
    static final Key<Long> MEMORY_CAP = key("gpus.memory_cap", Key::size);
    static final Key<Long> HEADROOM = key("gpus.headroom", Key::size);
    static final Key<Duration> RELEASE_AFTER = key("gpus.release_after", Key::duration);
    static final Key<Duration> STALL_TIMEOUT = key("gpus.stall_timeout", Keys::positiveDuration);

    static final Key<Integer> MAX_BATCH_SIZE = key("scheduler.max_batch_size", Key::count);
    static final Key<Integer> MAX_BATCH_WAIT_MS = key("scheduler.max_batch_wait_ms", Key::count);
    static final Key<Integer> MAX_QUEUED_JOBS = key("scheduler.max_queued_jobs", Keys::positiveCount);
    static final Key<Duration> CANCEL_GRACE = key("scheduler.cancel_grace", Key::duration);
    static final Key<Duration> RESULT_LIFETIME = key("scheduler.result_lifetime", Key::duration);
    static final Key<Integer> MAX_KEPT_RESULTS = key("scheduler.max_kept_results", Key::count);

    static final Key<Integer> THREADS = key("synthesis.threads", Key::count);

    static final Key<LogFilter> LOG_LEVEL = key("logging.level", value -> LogFilter.parse(Key.text(value)));
    static final Key<Boolean> LOG_JSON = key("logging.format", Keys::isJson);
    static final Key<Boolean> TIMELINE = key("logging.timeline", Key::flag);
    static final Key<Path> TRACE_FILE = key("logging.trace_file", Key::path);
    static final Key<Path> FAILED_REQUESTS = key("logging.failed_requests", Key::path);
    static final Key<Long> FAILED_REQUESTS_LIMIT = key("logging.failed_requests_limit", Key::size);

    /** Keys for which an empty text means "not set", as it does for cuzk's status address. */
    static final Set<Key<?>> BLANK_IS_UNSET = Set.of(
            STATUS_LISTEN, PARAM_CACHE, TLS_CERTIFICATE, TLS_KEY, TLS_CLIENT_CA, TRACE_FILE, FAILED_REQUESTS, LOG_JSON);

    static {
        String oneBudget = "memory.total_budget covers all memory";
        String paced = "witnesses are made as fast as the cards take them, on synthesis.threads";
        needless("memory.pinned_budget", Key::text, oneBudget);
        needless("memory.working_memory_budget", Key::text, oneBudget);
        needless("gpus.gpu_threads", Key::count, "every MSM runs on the card, so there is no pool of helper threads");
        needless("gpus.gpu_workers_per_device", Key::count, "one thread keeps a card busy");
        needless("scheduler.sort_by_type", Key::flag, "jobs run by priority, then in order of arrival");
        needless("synthesis.partition_workers", Key::count, paced);
        needless("pipeline.enabled", Key::flag, "partitions are always pipelined, at every sector size");
        needless("pipeline.synthesis_concurrency", Key::count, paced);
        needless("pipeline.max_parallel_synthesis", Key::count, paced);
        needless("pipeline.max_gpu_queue_depth", Key::count, paced);
        needless("pipeline.synthesis_lookahead", Key::count, paced);
        needless("pipeline.slot_size", Key::count, "work is scheduled a partition at a time");
    }

    private Keys() {}

    static Map<String, Key<?>> byName() {
        return Collections.unmodifiableMap(BY_NAME);
    }

    /** cuzk's keys that have no effect here, each with the reason. */
    static Map<Key<?>, String> needless() {
        return Collections.unmodifiableMap(NEEDLESS);
    }

    private static <T> Key<T> key(String name, Function<Object, T> reader) {
        Key<T> key = new Key<>(name, reader);
        BY_NAME.put(name, key);
        return key;
    }

    private static <T> Key<List<T>> listKey(String name, Function<String, T> parser) {
        return key(name, value -> Key.list(value, item -> parser.apply(Key.text(item))));
    }

    private static <T> void needless(String name, Function<Object, T> reader, String reason) {
        NEEDLESS.put(key(name, reader), reason);
    }

    private static Address.Tcp tcpAddress(Object value) {
        if (Address.parse(Key.text(value)) instanceof Address.Tcp tcp) {
            return tcp;
        }
        throw Key.expected("HOST:PORT", value);
    }

    private static OptionalLong sizeOrAuto(Object value) {
        return value instanceof String text && text.strip().equalsIgnoreCase("auto")
                ? OptionalLong.empty()
                : OptionalLong.of(Key.size(value));
    }

    private static Duration positiveDuration(Object value) {
        Duration duration = Key.duration(value);
        if (duration.isZero()) {
            throw Key.expected("a duration above zero", value);
        }
        return duration;
    }

    private static int positiveCount(Object value) {
        if (Key.count(value) == 0) {
            throw Key.expected("at least 1", value);
        }
        return Key.count(value);
    }

    private static boolean isJson(Object value) {
        String format = Key.text(value).strip();
        if (!format.matches("(?i)json|text|plain|full|compact|pretty")) {
            throw Key.expected("\"text\" or \"json\"", value);
        }
        return format.equalsIgnoreCase("json");
    }

    private static Map<Integer, Set<ProofKind>> kindsByCard(Object value) {
        if (!(value instanceof TomlTable table)) {
            throw Key.expected("a table such as { 0 = [\"wpost\", \"winning\"] }", value);
        }
        Map<Integer, Set<ProofKind>> kinds = new HashMap<>();
        table.toMap().forEach((card, names) -> {
            if (!card.matches("\\d{1,4}")) {
                throw Key.expected("a card's number", card);
            }
            kinds.put(Integer.valueOf(card), Set.copyOf(Key.list(names, name -> ProofKind.parse(Key.text(name)))));
        });
        return Map.copyOf(kinds);
    }
}
