package cuzk4j.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cuzk4j.engine.host.HostLimits;
import cuzk4j.engine.model.CardSpec;
import cuzk4j.engine.model.EngineConfig;
import cuzk4j.engine.model.Setting;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.groth16.backend.CardId;
import cuzk4j.groth16.cpu.CpuBackend;
import cuzk4j.math.Workers;
import cuzk4j.protocol.Address;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigTest {
    private static final long GIB = 1L << 30;
    private static final Path ROOT = Path.of(System.getProperty("cuzk4j.root"));

    private static final String EVERY_CUZK_KEY = """
            [daemon]
            listen = "0.0.0.0:9820"
            status_listen = "127.0.0.1:9821"
            [memory]
            total_budget = "1TiB"
            safety_margin = "1.5GiB"
            eviction_min_idle = "1h"
            pinned_budget = "50GiB"
            working_memory_budget = "80GiB"
            [gpus]
            devices = [1, 3]
            gpu_threads = 32
            gpu_workers_per_device = 2
            [scheduler]
            max_batch_size = 3
            max_batch_wait_ms = 2500
            sort_by_type = true
            [synthesis]
            threads = 12
            partition_workers = 4
            [pipeline]
            enabled = false
            synthesis_concurrency = 1
            max_parallel_synthesis = 18
            max_gpu_queue_depth = 0
            synthesis_lookahead = 1
            slot_size = 0
            [srs]
            param_cache = "/data/zk/params"
            preload = ["porep-32g", "wpost-64g"]
            [logging]
            level = "debug"
            format = "json"
            """;

    @TempDir
    Path directory;

    private Config read(String text) throws IOException {
        return read(text, Map.of());
    }

    private Config read(String text, Map<String, String> overrides) throws IOException {
        return Config.load(
                Files.writeString(directory.resolve("cuzk.toml"), text), overrides, new HostLimits(2048 * GIB, 64));
    }

    @Test
    void everyKeyOfCuzkTakesEffectOrGetsOneLine() throws IOException {
        Config config = read(EVERY_CUZK_KEY);

        assertThat(config.listen()).isEqualTo(new Address.Tcp("0.0.0.0", 9820));
        assertThat(config.monitor().statusListen()).isEqualTo(new Address.Tcp("127.0.0.1", 9821));
        assertThat(cards(config, 4)).map(card -> card.id().ordinal()).containsExactly(1, 3);
        assertThat(config.paramCache()).contains(Path.of("/data/zk/params"));
        assertThat(config.logsJson()).isTrue();
        assertThat(config.logFilter()).isEqualTo(LogFilter.parse("debug"));
        EngineConfig engine = config.engine();
        assertThat(engine.memoryBudget()).isEqualTo(1024 * GIB);
        assertThat(engine.get(Setting.EVICTION_MIN_IDLE)).isEqualTo(Duration.ofHours(1));
        assertThat(engine.get(Setting.MAX_BATCH_SIZE)).isEqualTo(3);
        assertThat(engine.get(Setting.MAX_BATCH_WAIT)).isEqualTo(Duration.ofMillis(2500));
        assertThat(engine.threads()).isEqualTo(12);
        assertThat(engine.get(Setting.PRELOAD)).map(CircuitId::toString).containsExactly("porep-32g", "wpost-64g");
        assertThat(config.notes()).hasSize(12).noneMatch(Config.Note::warning);
        assertThat(config.notes().getFirst().text()).contains("cuzk.toml:8: memory.pinned_budget is not needed: ");
    }

    @Test
    void autoBudgetLeavesTheMargin() throws IOException {
        assertThat(read("memory.safety_margin = '1.5GiB'").engine().memoryBudget())
                .isEqualTo(2048 * GIB - 3 * GIB / 2);
    }

    @Test
    void aFileSavedOnWindowsReadsTheSame() throws IOException {
        Config clean = read(EVERY_CUZK_KEY);
        Config windows = read("\uFEFF" + EVERY_CUZK_KEY.replace("\n", "\r\n"));

        assertThat(windows.engine()).isEqualTo(clean.engine());
        assertThat(windows.notes()).isEqualTo(clean.notes());
    }

    @Test
    void anotherEncodingIsNamed() throws IOException {
        Path file = Files.writeString(directory.resolve("wide.toml"), "[daemon]", StandardCharsets.UTF_16);

        assertThatThrownBy(() -> Config.load(file, Map.of())).hasMessageContaining("wide.toml: not UTF-8");
    }

    @ParameterizedTest
    @CsvSource({
        "memory, total_budgte, memory.total_budget",
        "gpu, devices, gpus.devices",
        "daemon, param_cache, srs.param_cache",
        "Daemon, Listen, daemon.listen"
    })
    void anUnknownKeyGetsTheNearestName(String table, String key, String nearest) throws IOException {
        Config.Note note = read("[" + table + "]\n" + key + " = 1").notes().getFirst();

        assertThat(note.warning()).isTrue();
        assertThat(note.text())
                .endsWith(":2: unknown key " + table + "." + key + " is ignored; did you mean " + nearest + "?");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            memory.total_budget = "50 gigs"      | is not a size
            memory.queue_budget = "9TiB"         | leaves nothing to prove with
            memory.eviction_min_idle = "soon"    | is not a duration
            synthesis.threads = -1               | expected a whole number
            synthesis.threads = "8"              | found the text "8"
            pipeline.enabled = "yes"             | expected true or false
            gpus.devices = 0                     | expected a list
            gpus.kinds = { 0 = ["window"] }      | unknown proof kind
            srs.preload = ["porep-33g"]          | 33g
            daemon.listen = "9820"               | is not an address
            daemon.status_listen = "/tmp/s"      | expected HOST:PORT
            daemon.allow = ["10.0.0/8"]          | is not an IP address
            daemon.tls_key = "server.key"        | needs all of
            logging.level = "verbose"            | is not a log level
            logging.format = "xml"               | expected "text" or "json"
            memory.total_budget = 50GiB          | Unexpected
            """)
    void aBadValueIsAnErrorWithItsLine(String line, String reason) {
        assertThatThrownBy(() -> read("# settings\n\n" + line + "\n"))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("cuzk.toml:3: ")
                .hasMessageContaining(reason);
    }

    @Test
    void allBadValuesAreReportedTogether() {
        assertThatThrownBy(() -> read("gpus.headroom = 'x'\nsynthesis.threads = 1.5"))
                .hasMessageContainingAll(":1: gpus.headroom", ":2: synthesis.threads");
    }

    @Test
    void aValueOnTheCommandLineMayHaveTheQuotesOfAFile() {
        for (String typed : List.of("/a b", "\"/a b\"", "'/a b'")) {
            assertThat(Config.defaults(Map.of("logging.failed_requests", typed))
                            .monitor()
                            .failedRequests())
                    .isEqualTo(Path.of("/a b"));
        }
        for (String typed : List.of("\"/a b", "\"/a\" b", "“/a b”")) {
            assertThatThrownBy(() -> Config.defaults(Map.of("logging.failed_requests", typed)))
                    .hasMessageContaining("do not enclose one text");
        }
        Config quoted = Config.defaults(Map.of(
                "daemon.listen", "\"unix:///tmp/a.sock\"",
                "daemon.status_listen", "\"\"",
                "srs.preload", "\"snap-2k\", \"porep-2k\""));
        assertThat(quoted.listen()).hasToString("unix:///tmp/a.sock");
        assertThat(quoted.monitor().statusListen()).isNull();
        assertThat(quoted.engine().get(Setting.PRELOAD)).hasSize(2);
    }

    @Test
    void theCommandLineOverridesTheFile() throws IOException {
        Config config = read(
                EVERY_CUZK_KEY,
                Map.of(
                        "daemon.listen", "/tmp/a.sock",
                        "daemon.status_listen", "",
                        "srs.param_cache", "2024",
                        "srs.preload", "[\"snap-2k\"]",
                        "scheduler.max_batch_size", "5",
                        "gpus.memory_cap", "16GiB"));

        assertThat(config.listen()).hasToString("unix:///tmp/a.sock");
        assertThat(config.monitor().statusListen()).isNull();
        assertThat(config.paramCache()).contains(Path.of("2024"));
        assertThat(config.engine().get(Setting.PRELOAD)).containsExactly(CircuitId.parse("snap-2k"));
        assertThat(config.engine().get(Setting.MAX_BATCH_SIZE)).isEqualTo(5);
        assertThat(config.cardCapBytes()).isEqualTo(16 * GIB);
        assertThatThrownBy(() -> read("", Map.of("gpus.cap", "1GiB")))
                .hasMessageStartingWith("command line: unknown key gpus.cap; did you mean ");
    }

    @Test
    void aMissingFileMeansTheDefaultsAndAWarning() {
        Config config = Config.load(directory.resolve("absent.toml"), Map.of());

        assertThat(config.listen()).hasToString("unix:///run/curio/cuzk.sock");
        assertThat(config.notes())
                .singleElement()
                .matches(note -> note.warning() && note.text().contains("absent"));
    }

    @Test
    void theKeysForBasesReachTheEngine() throws IOException {
        EngineConfig engine = read("""
                [srs]
                pin_bases = false
                use_prepared = false
                prepared_dir = "/fast"
                max_read_rate = "600 MB/s"
                """).engine();

        assertThat(engine.get(Setting.PIN_BASES)).isFalse();
        assertThat(engine.get(Setting.USE_PREPARED)).isFalse();
        assertThat(engine.get(Setting.PREPARED_DIRECTORY)).contains(Path.of("/fast"));
        assertThat(engine.get(Setting.MAX_READ_RATE)).isEqualTo(600_000_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"porep-32g,wpost-32g", "[porep-32g, wpost-32g]", "'porep-32g', 'wpost-32g'"})
    void aListWhoseQuotesTheShellTookIsRead(String list) throws IOException {
        Config config = read("", Map.of("srs.preload", list, "gpus.devices", "1", "daemon.allow", "10.0.0.0/8,::1"));

        assertThat(config.engine().get(Setting.PRELOAD))
                .map(CircuitId::toString)
                .containsExactly("porep-32g", "wpost-32g");
        assertThat(cards(config, 4)).map(card -> card.id().ordinal()).containsExactly(1);
        assertThat(config.transport().allowed()).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"total_budget = 64GiB", "total_budget = \u201c64GiB\u201d", "preload = [porep-32g]"})
    void missingOrCurlyQuotesAreNamed(String line) {
        assertThatThrownBy(() -> read("[memory]\n" + line)).hasMessageContainingAll("cuzk.toml:2: ", "straight quotes");
    }

    @ParameterizedTest
    @ValueSource(strings = {"~/params", "$HOME/params", "${FIL_PROOFS_PARAMETER_CACHE}"})
    void aPathThatOnlyAShellWouldExpandIsWarnedOf(String path) throws IOException {
        assertThat(read("[srs]\nparam_cache = '" + path + "'").notes())
                .singleElement()
                .matches(note -> note.warning() && note.text().contains("is expanded in"));
    }

    /** 12 GiB is the budget in a cgroup of 16 GiB. */
    @ParameterizedTest
    @CsvSource({"12288, 768", "4096, 768", "1024, 192"})
    void theTransportIsChargedToTheBudget(long budgetMib, long transportMib) throws IOException {
        Config config = read("", Map.of("memory.total_budget", budgetMib + "MiB"));

        assertThat(config.engine().reservedBytes()
                        - config.engine().with(Setting.TRANSPORT_BYTES, 0L).reservedBytes())
                .isEqualTo(transportMib << 20);
    }

    @Test
    void cardsGetTheirKinds() throws IOException {
        Config config = read("[gpus]\ndevices = [2, 0]\n[gpus.kinds]\n0 = ['wpost', 'winning']");

        assertThat(cards(config, 3))
                .map(CardSpec::kinds)
                .containsExactly(Set.of(ProofKind.values()), Set.of(ProofKind.WINDOW_POST, ProofKind.WINNING_POST));
        assertThatThrownBy(() -> cards(config, 1))
                .hasMessageContaining(":2: gpus.devices: it lists [2, 0], but the visible cards are [0]");
    }

    private static List<CardSpec> cards(Config config, int present) {
        return config.cards()
                .among(
                        IntStream.range(0, present).mapToObj(CardId::numbered).toList(),
                        _ -> new CpuBackend(Workers.common()));
    }

    @Test
    void theExampleShowsTheTrueDefaults() throws IOException {
        String example = Files.readString(ROOT.resolve("deploy/cuzk.toml"));
        String withoutSamples = example.replaceAll("(?i)for example:\n(#\\w.*\n)+", "\n");
        Config shown = read(withoutSamples.replaceAll("(?m)^#(?=\\w)", "").replaceAll("queue_budget.*", ""));
        Config defaults = read(example);

        assertThat(shown.engine()).isEqualTo(defaults.engine());
        assertThat(shown.transport()).isEqualTo(defaults.transport());
        assertThat(shown.monitor()).isEqualTo(defaults.monitor());
        assertThat(shown.listen()).isEqualTo(defaults.listen());
        assertThat(shown.cardHeadroomBytes()).isEqualTo(defaults.cardHeadroomBytes());
        assertThat(read(example.replaceAll("(?m)^#(?=\\w)", "")).notes()).isEmpty();
    }

    @Test
    void theExampleShowsEveryKeyThatHasAnEffect() throws IOException {
        List<String> shown = new ArrayList<>();
        String table = "";
        for (String line : Files.readAllLines(ROOT.resolve("deploy/cuzk.toml"))) {
            if (line.matches("\\[\\w+]")) {
                table = line.replaceAll("\\W", "");
            } else if (line.matches("#?\\w+ = .*")) {
                shown.add(table + "." + line.replaceAll("^#| = .*", ""));
            }
        }

        assertThat(ConfigKeys.byName().values())
                .filteredOn(key -> !ConfigKeys.needless().containsKey(key))
                .map(ConfigKey::name)
                .isSubsetOf(shown);
    }

    @Test
    void theManualMarksTheKeysThatAReloadApplies() throws IOException {
        List<String> marked = Files.readAllLines(ROOT.resolve("docs/configuration.md")).stream()
                .filter(line -> line.matches("\\|[^|]*↻ \\|.*"))
                .flatMap(line -> Pattern.compile("[a-z]+\\.[a-z_]+")
                        .matcher(line.split("↻", -1)[0])
                        .results())
                .map(MatchResult::group)
                .toList();

        assertThat(Stream.concat(ConfigKeys.byName().values().stream().filter(ConfigKey::live), ConfigKeys.TLS.stream())
                        .map(ConfigKey::name))
                .containsExactlyInAnyOrderElementsOf(marked);
    }

    @Test
    void theManualNamesEveryKey() throws IOException {
        assertThat(Files.readString(ROOT.resolve("docs/configuration.md")))
                .contains(ConfigKeys.byName().keySet().stream()
                        .map(name -> "`" + name + "`")
                        .toList());
    }
}
