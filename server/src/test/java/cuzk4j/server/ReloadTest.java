package cuzk4j.server;

import static cuzk4j.server.Waiting.assertRefused;
import static cuzk4j.server.Waiting.until;
import static cuzk4j.server.WireRequests.snap;
import static org.assertj.core.api.Assertions.assertThat;

import cuzk.control.v1.ConfigReport;
import cuzk.control.v1.ReloadResponse;
import cuzk4j.engine.fake.FakeCard;
import cuzk4j.engine.model.Setting;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.server.config.Config;
import io.grpc.Status.Code;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReloadTest {
    @TempDir
    Path directory;

    private Path file() {
        return directory.resolve("cuzk.toml");
    }

    private TestDaemon start() throws IOException {
        TestDaemon daemon =
                new TestDaemon(directory, new FakeCard(0), Config.load(file(), TestDaemon.onLoopback(Map.of())));
        daemon.daemon.awaitReady();
        return daemon;
    }

    @Test
    void changedKeysTakeEffectOrAreSaidToNeedARestart() throws IOException {
        Files.writeString(file(), "scheduler.cancel_grace = '60s'");
        try (TestDaemon daemon = start()) {
            Files.writeString(file(), """
                    scheduler.cancel_grace = '1m'
                    scheduler.max_queued_jobs = 1
                    srs.preload = ['wpost-2k']
                    gpus.headroom = '1GiB'
                    gpus.gpu_threads = 8
                    gpus.headrom = '1GiB'
                    daemon.listen = 'overridden:1'
                    """);

            ReloadResponse reload = daemon.client.reload();

            assertThat(reload.getAppliedList()).containsExactly("srs.preload", "scheduler.max_queued_jobs");
            assertThat(reload.getNeedsRestartList()).containsExactly("gpus.headroom");
            assertThat(reload.getWarningsList()).anyMatch(warning -> warning.contains("unknown key gpus.headrom"));
            until(() -> daemon.client.daemonStatus().getCircuitsCount() == 1);
            daemon.card.hold(Lane.BULK);
            daemon.stub().submitProof(snap(1));
            assertRefused(() -> daemon.client.prove(snap(2)), Code.RESOURCE_EXHAUSTED, "queue");

            assertThat(daemon.client.reload().getAppliedList()).isEmpty();
            assertThat(daemon.client.daemonStatus().getConfig().getNeedsRestartList())
                    .containsExactly("gpus.headroom");
            Files.writeString(file(), "");
            assertThat(daemon.client.reload().getNeedsRestartList()).isEmpty();
        }
    }

    @Test
    void aNewAllowListHoldsForOldConnectionsToo() throws IOException {
        Files.writeString(file(), "");
        try (TestDaemon daemon = start()) {
            Files.writeString(file(), "daemon.allow = ['127.0.0.2']");

            assertThat(daemon.client.reload().getAppliedList()).containsExactly("daemon.allow");

            assertRefused(daemon.client::status, Code.PERMISSION_DENIED, "daemon.allow");
        }
    }

    @Test
    void aBadOrVanishedFileChangesNothing() throws IOException {
        Files.writeString(file(), "scheduler.max_batch_size = 3");
        try (TestDaemon daemon = start()) {
            Files.writeString(file(), "daemon.allow = ['127.0.0.2']\nscheduler.max_batch_size = 'four'");
            assertRefused(daemon.client::reload, Code.FAILED_PRECONDITION, "cuzk.toml:2: scheduler.max_batch_size");
            Files.delete(file());
            assertRefused(daemon.client::reload, Code.FAILED_PRECONDITION, "does not exist");

            assertThat(daemon.daemon.engine().config().get(Setting.MAX_BATCH_SIZE))
                    .isEqualTo(3);
            assertThat(daemon.client.daemonStatus().getConfig().getReloadProblem())
                    .contains("does not exist");
        }
    }

    @Test
    void aNamedFileThatIsMissingIsShownUntilAReloadFindsIt() throws IOException {
        try (TestDaemon daemon = start()) {
            ConfigReport missing = daemon.client.daemonStatus().getConfig();
            assertThat(missing.getMissing()).isTrue();
            assertThat(missing.getPath()).isEqualTo(file().toString());

            Files.writeString(file(), "scheduler.max_batch_size = 2");

            assertThat(daemon.client.reload().getAppliedList()).containsExactly("scheduler.max_batch_size");
            assertThat(daemon.client.daemonStatus().getConfig().getMissing()).isFalse();
        }
    }
}
