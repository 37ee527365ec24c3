package cuzk4j.server.config;

import cuzk4j.engine.model.EngineConfig;
import cuzk4j.engine.model.Setting;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.groth16.backend.CardId;
import cuzk4j.protocol.Address;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.tomlj.TomlTable;

/** Every key that the configuration may hold. */
final class ConfigKeys {
    private static final Map<String, ConfigKey<?>> BY_NAME = new LinkedHashMap<>();
    private static final Map<ConfigKey<?>, String> NEEDLESS = new HashMap<>();
    private static final List<BiFunction<EngineConfig, Settings, EngineConfig>> ENGINE_KEYS = new ArrayList<>();

    static final ConfigKey<Address> LISTEN = key("daemon.listen", value -> Address.parse(ConfigKey.text(value)));
    static final ConfigKey<Address.Tcp> STATUS_LISTEN = key("daemon.status_listen", ConfigKeys::tcpAddress);
    static final ConfigKey<List<Subnet>> ALLOW = liveKey("daemon.allow", listOf(Subnet::parse));
    static final ConfigKey<Path> TLS_CERTIFICATE = key("daemon.tls_certificate", ConfigKey::path);
    static final ConfigKey<Path> TLS_KEY = key("daemon.tls_key", ConfigKey::path);
    static final ConfigKey<Path> TLS_CLIENT_CA = key("daemon.tls_client_ca", ConfigKey::path);
    static final ConfigKey<Duration> KEEPALIVE = key("daemon.keepalive", ConfigKeys::positiveDuration);
    static final ConfigKey<Long> RECEIVE_BUFFER = key("daemon.receive_buffer", ConfigKey::size);
    static final ConfigKey<Integer> MAX_WAITING_UPLOADS = key("daemon.max_waiting_uploads", ConfigKey::count);

    static final ConfigKey<Path> PARAM_CACHE = key("srs.param_cache", ConfigKey::path);
    static final ConfigKey<?> PREPARED_DIR =
            engineKey("srs.prepared_dir", value -> Optional.of(ConfigKey.path(value)), Setting.PREPARED_DIRECTORY);

    static final ConfigKey<OptionalLong> TOTAL_BUDGET = key("memory.total_budget", ConfigKeys::sizeOrAuto);
    static final ConfigKey<Long> SAFETY_MARGIN = key("memory.safety_margin", ConfigKey::size);
    static final ConfigKey<Long> QUEUE_BUDGET = key("memory.queue_budget", ConfigKey::size);

    static final ConfigKey<List<CardId>> DEVICES =
            key("gpus.devices", value -> ConfigKey.list(value, ConfigKeys::card));
    static final ConfigKey<Map<CardId, Set<ProofKind>>> KINDS = key("gpus.kinds", ConfigKeys::kindsByCard);
    static final ConfigKey<Long> MEMORY_CAP = key("gpus.memory_cap", ConfigKey::size);
    static final ConfigKey<Long> HEADROOM = key("gpus.headroom", ConfigKey::size);

    static final ConfigKey<Integer> THREADS = key("synthesis.threads", ConfigKey::count);

    static final ConfigKey<LogFilter> LOG_LEVEL =
            liveKey("logging.level", value -> LogFilter.parse(ConfigKey.text(value)));
    static final ConfigKey<Boolean> LOG_JSON = liveKey("logging.format", ConfigKeys::isJson);
    static final ConfigKey<Boolean> TIMELINE = key("logging.timeline", ConfigKey::flag);
    static final ConfigKey<Path> TRACE_FILE = key("logging.trace_file", ConfigKey::path);
    static final ConfigKey<Path> FAILED_REQUESTS = key("logging.failed_requests", ConfigKey::path);
    static final ConfigKey<Long> FAILED_REQUESTS_LIMIT = key("logging.failed_requests_limit", ConfigKey::size);

    static final ConfigKey<Path> HISTORY_DIRECTORY = key("history.directory", ConfigKey::path);

    /** Keys for which an empty text means "not set", as it does for cuzk's status address. */
    static final Set<ConfigKey<?>> BLANK_IS_UNSET = Set.of(
            STATUS_LISTEN,
            PARAM_CACHE,
            PREPARED_DIR,
            TLS_CERTIFICATE,
            TLS_KEY,
            TLS_CLIENT_CA,
            TRACE_FILE,
            FAILED_REQUESTS,
            HISTORY_DIRECTORY,
            LOG_JSON);

    /** A reload applies these, unless it would turn TLS on or off. */
    static final List<ConfigKey<Path>> TLS = List.of(TLS_CERTIFICATE, TLS_KEY, TLS_CLIENT_CA);

    static {
        engineKey("daemon.drain_timeout", ConfigKey::duration, Setting.DRAIN_TIMEOUT);
        engineKey("srs.preload", listOf(CircuitId::parse), Setting.PRELOAD);
        engineKey("srs.pin_bases", ConfigKey::flag, Setting.PIN_BASES);
        engineKey("srs.use_prepared", ConfigKey::flag, Setting.USE_PREPARED);
        engineKey("srs.max_read_rate", ConfigKey::rate, Setting.MAX_READ_RATE);
        engineKey("memory.eviction_min_idle", ConfigKey::duration, Setting.EVICTION_MIN_IDLE);
        engineKey("gpus.release_after", ConfigKey::duration, Setting.RELEASE_CARD_AFTER);
        engineKey("gpus.stall_timeout", ConfigKeys::positiveDuration, Setting.STALL_TIMEOUT);
        engineKey("scheduler.max_batch_size", value -> Math.max(1, ConfigKey.count(value)), Setting.MAX_BATCH_SIZE);
        engineKey(
                "scheduler.max_batch_wait_ms",
                value -> Duration.ofMillis(ConfigKey.count(value)),
                Setting.MAX_BATCH_WAIT);
        engineKey("scheduler.max_queued_jobs", ConfigKeys::positiveCount, Setting.MAX_QUEUED_JOBS);
        engineKey("scheduler.max_pending", ConfigKey::count, Setting.MAX_PENDING);
        engineKey("scheduler.cancel_grace", ConfigKey::duration, Setting.CANCEL_GRACE);
        engineKey("scheduler.result_lifetime", ConfigKey::duration, Setting.RESULT_LIFETIME);
        engineKey("scheduler.max_kept_results", ConfigKey::count, Setting.MAX_KEPT_RESULTS);
        engineKey("history.retention", ConfigKeys::positiveDuration, Setting.HISTORY_RETENTION);
        engineKey("history.max_size", ConfigKeys::historySize, Setting.HISTORY_BYTES);

        String oneBudget = "memory.total_budget covers all memory";
        String paced = "witnesses are made as fast as the cards take them, on synthesis.threads";
        needless("memory.pinned_budget", ConfigKey::text, oneBudget);
        needless("memory.working_memory_budget", ConfigKey::text, oneBudget);
        needless(
                "gpus.gpu_threads",
                ConfigKey::count,
                "every MSM runs on the card, so there is no pool of helper threads");
        needless("gpus.gpu_workers_per_device", ConfigKey::count, "one thread keeps a card busy");
        needless("scheduler.sort_by_type", ConfigKey::flag, "jobs run by priority, then in order of arrival");
        needless("synthesis.partition_workers", ConfigKey::count, paced);
        needless("pipeline.enabled", ConfigKey::flag, "partitions are always pipelined, at every sector size");
        needless("pipeline.synthesis_concurrency", ConfigKey::count, paced);
        needless("pipeline.max_parallel_synthesis", ConfigKey::count, paced);
        needless("pipeline.max_gpu_queue_depth", ConfigKey::count, paced);
        needless("pipeline.synthesis_lookahead", ConfigKey::count, paced);
        needless("pipeline.slot_size", ConfigKey::count, "work is scheduled a partition at a time");
    }

    private ConfigKeys() {}

    static Map<String, ConfigKey<?>> byName() {
        return Collections.unmodifiableMap(BY_NAME);
    }

    /** cuzk's keys that have no effect here, each with the reason. */
    static Map<ConfigKey<?>, String> needless() {
        return Collections.unmodifiableMap(NEEDLESS);
    }

    /** Gives the engine every setting that a key has set. */
    static EngineConfig applyTo(EngineConfig defaults, Settings settings) {
        EngineConfig config = defaults;
        for (BiFunction<EngineConfig, Settings, EngineConfig> key : ENGINE_KEYS) {
            config = key.apply(config, settings);
        }
        return config;
    }

    /** A key that only a restart applies. */
    private static <T> ConfigKey<T> key(String name, Function<Object, T> reader) {
        return register(new ConfigKey<>(name, reader, false));
    }

    private static <T> ConfigKey<T> liveKey(String name, Function<Object, T> reader) {
        return register(new ConfigKey<>(name, reader, true));
    }

    /** A live key for one of the engine's settings, which has the default. */
    private static <T> ConfigKey<T> engineKey(String name, Function<Object, T> reader, Setting<T> setting) {
        ConfigKey<T> key = liveKey(name, reader);
        ENGINE_KEYS.add((config, settings) ->
                settings.get(key).map(value -> config.with(setting, value)).orElse(config));
        return key;
    }

    private static <T> ConfigKey<T> register(ConfigKey<T> key) {
        BY_NAME.put(key.name(), key);
        return key;
    }

    private static <T> Function<Object, List<T>> listOf(Function<String, T> parser) {
        return value -> ConfigKey.list(value, item -> parser.apply(ConfigKey.text(item)));
    }

    private static <T> void needless(String name, Function<Object, T> reader, String reason) {
        NEEDLESS.put(key(name, reader), reason);
    }

    private static Address.Tcp tcpAddress(Object value) {
        if (Address.parse(ConfigKey.text(value)) instanceof Address.Tcp tcp) {
            return tcp;
        }
        throw ConfigKey.expected("HOST:PORT", value);
    }

    private static OptionalLong sizeOrAuto(Object value) {
        return value instanceof String text && text.strip().equalsIgnoreCase("auto")
                ? OptionalLong.empty()
                : OptionalLong.of(ConfigKey.size(value));
    }

    private static Duration positiveDuration(Object value) {
        Duration duration = ConfigKey.duration(value);
        if (duration.isZero()) {
            throw ConfigKey.expected("a duration above zero", value);
        }
        return duration;
    }

    private static long historySize(Object value) {
        if (ConfigKey.size(value) < 4 << 20) {
            throw ConfigKey.expected("at least 4MiB", value);
        }
        return ConfigKey.size(value);
    }

    private static int positiveCount(Object value) {
        if (ConfigKey.count(value) == 0) {
            throw ConfigKey.expected("at least 1", value);
        }
        return ConfigKey.count(value);
    }

    private static boolean isJson(Object value) {
        String format = ConfigKey.text(value).strip();
        if (!format.matches("(?i)json|text|plain|full|compact|pretty")) {
            throw ConfigKey.expected("\"text\" or \"json\"", value);
        }
        return format.equalsIgnoreCase("json");
    }

    private static CardId card(Object value) {
        return value instanceof String name ? CardId.parse(name) : CardId.numbered(ConfigKey.count(value));
    }

    private static Map<CardId, Set<ProofKind>> kindsByCard(Object value) {
        if (!(value instanceof TomlTable table)) {
            throw ConfigKey.expected("a table such as { 0 = [\"wpost\", \"winning\"] }", value);
        }
        Map<CardId, Set<ProofKind>> kinds = new HashMap<>();
        table.toMap().forEach((card, names) -> {
            List<ProofKind> served = ConfigKey.list(names, name -> ProofKind.parse(ConfigKey.text(name)));
            if (kinds.put(CardId.parse(card), Set.copyOf(served)) != null) {
                throw new IllegalArgumentException("it names " + CardId.parse(card) + " twice");
            }
        });
        return Map.copyOf(kinds);
    }
}
