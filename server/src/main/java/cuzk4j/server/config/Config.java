package cuzk4j.server.config;

import cuzk4j.engine.CardSpec;
import cuzk4j.engine.host.HostLimits;
import cuzk4j.engine.model.EngineConfig;
import cuzk4j.filecoin.ProofKind;
import cuzk4j.groth16.Backend;
import cuzk4j.math.Workers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A checked configuration, with defaults for what it leaves out. The factories throw {@link ConfigException}. */
public final class Config {
    /** Where cuzk looks for its configuration. */
    public static final Path DEFAULT_FILE = Path.of("/data/zk/cuzk.toml");

    private static final long GIB = 1L << 30;

    /** Something to tell the operator about a configuration that is still usable. */
    public record Note(boolean warning, String text) {}

    private final Settings settings;
    private final HostLimits host;

    Config(Settings settings, Map<String, String> overrides, HostLimits host) {
        this.settings = settings;
        this.host = host;
        overrides.forEach(settings::override);
        settings.requireValid();
        checkTls();
        checkBudget();
        settings.requireValid();
    }

    /**
     * As in cuzk, a missing file means the defaults.
     *
     * @param file null for {@link #DEFAULT_FILE}
     * @param overrides values by full key name, without quotes; lists are in TOML's syntax
     */
    public static Config load(@Nullable Path file, Map<String, String> overrides) {
        Settings settings = new Settings();
        if (file == null) {
            if (Files.exists(DEFAULT_FILE)) {
                settings.readFile(DEFAULT_FILE);
            }
        } else if (Files.notExists(file)) {
            settings.warn(file + " does not exist, so the defaults are used");
        } else {
            settings.readFile(file);
        }
        return new Config(settings, overrides, HostLimits.detect());
    }

    /** Reads no file. */
    public static Config defaults(Map<String, String> overrides) {
        return new Config(new Settings(), overrides, HostLimits.detect());
    }

    public List<Note> notes() {
        return settings.notes();
    }

    public Address listen() {
        return settings.get(Keys.LISTEN).orElse(new Address.Unix(Path.of("/run/curio/cuzk.sock")));
    }

    public Optional<Path> paramCache() {
        return settings.get(Keys.PARAM_CACHE);
    }

    /** The cards to use, by ordinal; empty means all. */
    public List<Integer> devices() {
        return settings.get(Keys.DEVICES).orElse(List.of());
    }

    /** The most to take of a card, or 0 for no cap. */
    public long cardCapBytes() {
        return settings.get(Keys.MEMORY_CAP).orElse(0L);
    }

    /** What to leave free on a card for other processes. */
    public long cardHeadroomBytes() {
        return settings.get(Keys.HEADROOM).orElse(2 * GIB);
    }

    /**
     * The configured cards, each with the proof kinds that it may serve.
     *
     * @param present the ordinals that this host has
     * @param open makes the back end for an ordinal
     */
    public List<CardSpec> cards(List<Integer> present, BiFunction<Integer, Workers, Backend> open) {
        List<Integer> chosen = devices().isEmpty() ? present : devices();
        Map<Integer, Set<ProofKind>> kinds = settings.get(Keys.KINDS).orElse(Map.of());
        if (!present.containsAll(chosen)) {
            settings.reject(Keys.DEVICES, "it lists " + chosen + ", but the visible cards are " + present);
        } else if (!chosen.containsAll(kinds.keySet())) {
            settings.reject(Keys.KINDS, "it names the cards " + kinds.keySet() + ", but those in use are " + chosen);
        }
        settings.requireValid();
        return chosen.stream()
                .map(ordinal -> new CardSpec(
                        workers -> open.apply(ordinal, workers),
                        kinds.getOrDefault(ordinal, Set.of(ProofKind.values()))))
                .toList();
    }

    public EngineConfig engine() {
        return engineBuilder().build();
    }

    /** For the switches that no file may set. */
    public EngineConfig.Builder engineBuilder() {
        EngineConfig.Builder engine = EngineConfig.builder(
                        memoryBudget(), host.threads(settings.get(Keys.THREADS).orElse(0)))
                .transportBytes(transport().heldBytes() + watch().keptRequestBytes());
        settings.get(Keys.QUEUE_BUDGET).ifPresent(engine::queueBytes);
        settings.get(Keys.EVICTION_MIN_IDLE).ifPresent(engine::evictionMinIdle);
        settings.get(Keys.PRELOAD).ifPresent(engine::preload);
        settings.get(Keys.RELEASE_AFTER).ifPresent(engine::releaseCardAfter);
        settings.get(Keys.STALL_TIMEOUT).ifPresent(engine::stallTimeout);
        settings.get(Keys.MAX_BATCH_SIZE).map(size -> Math.max(size, 1)).ifPresent(engine::maxBatchSize);
        settings.get(Keys.MAX_BATCH_WAIT_MS).map(Duration::ofMillis).ifPresent(engine::maxBatchWait);
        settings.get(Keys.MAX_QUEUED_JOBS).ifPresent(engine::maxQueuedJobs);
        settings.get(Keys.CANCEL_GRACE).ifPresent(engine::cancelGrace);
        settings.get(Keys.RESULT_LIFETIME).ifPresent(engine::resultLifetime);
        settings.get(Keys.MAX_KEPT_RESULTS).ifPresent(engine::maxKeptResults);
        settings.get(Keys.DRAIN_TIMEOUT).ifPresent(engine::drainTimeout);
        return engine;
    }

    public TransportConfig transport() {
        // A small budget shrinks the defaults, so that the transport never takes more than a quarter of it.
        long room = Math.min(TransportConfig.MAX_MESSAGE_BYTES, memoryBudget() / 16);
        return new TransportConfig(
                settings.get(Keys.ALLOW).orElse(List.of()),
                tls(),
                settings.get(Keys.KEEPALIVE).orElse(Duration.ofSeconds(30)),
                settings.get(Keys.RECEIVE_BUFFER).orElse(room),
                settings.get(Keys.MAX_WAITING_UPLOADS).orElse((int) (2 * room / TransportConfig.WINDOW_BYTES)));
    }

    public WatchConfig watch() {
        return new WatchConfig(
                settings.get(Keys.STATUS_LISTEN).orElse(null),
                settings.get(Keys.TIMELINE).orElse(false),
                settings.get(Keys.TRACE_FILE).orElse(null),
                settings.get(Keys.FAILED_REQUESTS).orElse(null),
                settings.get(Keys.FAILED_REQUESTS_LIMIT).orElse(GIB));
    }

    public LogFilter logFilter() {
        return settings.get(Keys.LOG_LEVEL).orElseGet(() -> LogFilter.parse("info"));
    }

    public boolean logsJson() {
        return settings.get(Keys.LOG_JSON).orElse(false);
    }

    private long memoryBudget() {
        return settings.get(Keys.TOTAL_BUDGET)
                .orElse(OptionalLong.empty())
                .orElseGet(
                        () -> host.autoBudget(settings.get(Keys.SAFETY_MARGIN).orElse(5 * GIB)));
    }

    private @Nullable TlsFiles tls() {
        List<Path> files =
                tlsKeys().stream().flatMap(key -> settings.get(key).stream()).toList();
        return files.size() == tlsKeys().size() ? new TlsFiles(files.get(0), files.get(1), files.get(2)) : null;
    }

    private static List<Key<Path>> tlsKeys() {
        return List.of(Keys.TLS_CERTIFICATE, Keys.TLS_KEY, Keys.TLS_CLIENT_CA);
    }

    /** Half a TLS set-up must not silently mean plain text. */
    private void checkTls() {
        for (Key<Path> key : tlsKeys()) {
            if (settings.get(key).isPresent() && tls() == null) {
                settings.reject(key, "mutual TLS needs all of tls_certificate, tls_key and tls_client_ca");
                return;
            }
        }
    }

    private void checkBudget() {
        try {
            if (engine().memoryBudget() > host.memoryBytes()) {
                settings.warn("memory.total_budget is %d bytes, but this process can get only %d"
                        .formatted(memoryBudget(), host.memoryBytes()));
            }
        } catch (IllegalArgumentException e) {
            Key<?> culprit = Stream.<Key<?>>of(Keys.QUEUE_BUDGET, Keys.RECEIVE_BUFFER, Keys.MAX_WAITING_UPLOADS)
                    .filter(key -> settings.get(key).isPresent())
                    .findFirst()
                    .orElse(Keys.TOTAL_BUDGET);
            settings.reject(culprit, String.valueOf(e.getMessage()));
        }
    }
}
