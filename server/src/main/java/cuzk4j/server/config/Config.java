package cuzk4j.server.config;

import cuzk4j.engine.host.HostLimits;
import cuzk4j.engine.model.EngineConfig;
import cuzk4j.engine.model.Setting;
import cuzk4j.protocol.Address;
import cuzk4j.protocol.TlsFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A checked configuration, with defaults for what it leaves out. The factories throw {@link ConfigException}. */
public final class Config {
    /** Where cuzk looks for its configuration. */
    public static final Path DEFAULT_FILE = Path.of("/data/zk/cuzk.toml");

    private static final long GIB = 1L << 30;

    /** Something to tell the operator about a configuration that is still usable. */
    public record Note(boolean warning, String text) {}

    /**
     * What reading the configuration again found. Keys are given by their names.
     *
     * @param config the one that was in use, with the applied keys changed
     */
    public record Reloaded(Config config, List<String> applied, List<String> needsRestart) {}

    private final ConfigSource source;
    private final Settings settings;
    private final HostLimits host;

    private Config(ConfigSource source, Settings settings, HostLimits host) {
        this.source = source;
        this.settings = settings;
        this.host = host;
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
        return load(file, overrides, HostLimits.detect());
    }

    /** As it would be on a host with these limits. */
    public static Config load(@Nullable Path file, Map<String, String> overrides, HostLimits host) {
        ConfigSource source = ConfigSource.find(file, overrides);
        return new Config(source, source.read(), host);
    }

    /** Reads no file. */
    public static Config defaults(Map<String, String> overrides) {
        ConfigSource source = ConfigSource.withoutFile(overrides);
        return new Config(source, source.read(), HostLimits.detect());
    }

    /** Reads the file again, under the same overrides. */
    public Reloaded reload() {
        ConfigSource again = source.findAgain();
        Config next = new Config(again, again.read(), host);
        boolean staysTls = tls() != null && next.tls() != null;
        List<ConfigKey<?>> applied = new ArrayList<>();
        List<String> needsRestart = new ArrayList<>();
        for (ConfigKey<?> key : ConfigKeys.byName().values()) {
            if (settings.get(key).equals(next.settings.get(key))
                    || ConfigKeys.needless().containsKey(key)) {
                continue;
            }
            if (key.equals(ConfigKeys.ALLOW)
                    && !transport().allowed().isEmpty()
                    && next.settings.get(key).isEmpty()) {
                // A file that was emptied or cut by mistake must not open the daemon to everybody.
                next.settings.warn(
                        "daemon.allow is gone from the file, and stays in force; to lift it, write allow = []");
                needsRestart.add(key.name());
            } else if (key.live() || (staysTls && ConfigKeys.TLS.contains(key))) {
                applied.add(key);
            } else {
                needsRestart.add(key.name());
            }
        }
        return new Reloaded(
                new Config(again, settings.with(applied, next.settings), host),
                applied.stream().map(ConfigKey::name).toList(),
                List.copyOf(needsRestart));
    }

    /** The file that was read, if one was. */
    public Optional<Path> file() {
        return source.existingFile();
    }

    /** The file that was named, if it does not exist. */
    public Optional<Path> missingFile() {
        return source.missingFile();
    }

    public HostLimits host() {
        return host;
    }

    /** Where the memory budget comes from, as a phrase for the operator. */
    public String budgetOrigin() {
        return fixedBudget().isPresent() ? ConfigKeys.TOTAL_BUDGET.name() : host.autoBudgetSource(safetyMargin());
    }

    public List<Note> notes() {
        return settings.notes();
    }

    /** The texts of the notes that are warnings. */
    public List<String> warnings() {
        return notes().stream().filter(Note::warning).map(Note::text).toList();
    }

    public Address listen() {
        return settings.get(ConfigKeys.LISTEN).orElse(new Address.Unix(Path.of("/run/curio/cuzk.sock")));
    }

    /** Whether {@code daemon.listen} is set, and not left at its default. */
    public boolean namesListen() {
        return settings.get(ConfigKeys.LISTEN).isPresent();
    }

    public Optional<Path> paramCache() {
        return settings.get(ConfigKeys.PARAM_CACHE);
    }

    /** The most to take of a card, or 0 for no cap. */
    public long cardCapBytes() {
        return settings.get(ConfigKeys.MEMORY_CAP).orElse(0L);
    }

    /** What to leave free on a card for other processes. */
    public long cardHeadroomBytes() {
        return settings.get(ConfigKeys.HEADROOM).orElse(2 * GIB);
    }

    public CardChoice cards() {
        return new CardChoice(settings);
    }

    public EngineConfig engine() {
        EngineConfig defaults = new EngineConfig(
                        memoryBudget(),
                        host.threads(settings.get(ConfigKeys.THREADS).orElse(0)))
                .with(Setting.BUDGET_SOURCE, budgetOrigin())
                .with(
                        Setting.TRANSPORT_BYTES,
                        transport().heldBytes() + monitor().keptRequestBytes())
                .with(Setting.QUEUE_BYTES, settings.get(ConfigKeys.QUEUE_BUDGET));
        return ConfigKeys.applyTo(defaults, settings);
    }

    public TransportConfig transport() {
        long share = TransportConfig.share(memoryBudget());
        return new TransportConfig(
                settings.get(ConfigKeys.ALLOW).orElse(List.of()),
                tls(),
                settings.get(ConfigKeys.KEEPALIVE).orElse(Duration.ofSeconds(30)),
                settings.get(ConfigKeys.RECEIVE_BUFFER).orElse(share),
                settings.get(ConfigKeys.MAX_WAITING_UPLOADS).orElse(TransportConfig.defaultWaitingUploads(share)),
                share);
    }

    public MonitorConfig monitor() {
        return new MonitorConfig(
                settings.get(ConfigKeys.STATUS_LISTEN).orElse(null),
                settings.get(ConfigKeys.TIMELINE).orElse(false),
                settings.get(ConfigKeys.TRACE_FILE).orElse(null),
                settings.get(ConfigKeys.FAILED_REQUESTS).orElse(null),
                settings.get(ConfigKeys.FAILED_REQUESTS_LIMIT).orElse(GIB));
    }

    /** Empty for the default, which is not the same for a service and for a daemon inside another command. */
    public Optional<Path> historyDirectory() {
        return settings.get(ConfigKeys.HISTORY_DIRECTORY);
    }

    public LogFilter logFilter() {
        return settings.get(ConfigKeys.LOG_LEVEL).orElseGet(() -> LogFilter.parse("info"));
    }

    public boolean logsJson() {
        return settings.get(ConfigKeys.LOG_JSON).orElse(false);
    }

    private long memoryBudget() {
        return fixedBudget().orElseGet(() -> host.autoBudget(safetyMargin()));
    }

    private OptionalLong fixedBudget() {
        return settings.get(ConfigKeys.TOTAL_BUDGET).orElse(OptionalLong.empty());
    }

    private long safetyMargin() {
        return settings.get(ConfigKeys.SAFETY_MARGIN).orElse(5 * GIB);
    }

    private @Nullable TlsFiles tls() {
        List<Path> files = ConfigKeys.TLS.stream()
                .flatMap(key -> settings.get(key).stream())
                .toList();
        return files.size() == ConfigKeys.TLS.size() ? new TlsFiles(files.get(0), files.get(1), files.get(2)) : null;
    }

    /** Half a TLS set-up must not silently mean plain text. */
    private void checkTls() {
        for (ConfigKey<Path> key : ConfigKeys.TLS) {
            if (settings.get(key).isPresent() && tls() == null) {
                settings.reject(key, "mutual TLS needs all of tls_certificate, tls_key and tls_client_ca");
                return;
            }
        }
    }

    private void checkBudget() {
        try {
            engine().requireWorkingMemory();
            if (memoryBudget() > host.memoryBytes()) {
                settings.warn("memory.total_budget is %d bytes, but this process can get only %d"
                        .formatted(memoryBudget(), host.memoryBytes()));
            }
        } catch (IllegalArgumentException e) {
            ConfigKey<?> culprit = Stream.<ConfigKey<?>>of(
                            ConfigKeys.QUEUE_BUDGET, ConfigKeys.RECEIVE_BUFFER, ConfigKeys.MAX_WAITING_UPLOADS)
                    .filter(key -> settings.get(key).isPresent())
                    .findFirst()
                    .orElse(ConfigKeys.TOTAL_BUDGET);
            settings.reject(culprit, String.valueOf(e.getMessage()));
        }
    }
}
