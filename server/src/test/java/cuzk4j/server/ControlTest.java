package cuzk4j.server;

import static cuzk4j.server.Waiting.assertRefused;
import static cuzk4j.server.Waiting.get;
import static cuzk4j.server.Waiting.until;
import static cuzk4j.server.WireRequests.snap;
import static cuzk4j.server.WireRequests.window;
import static cuzk4j.server.WireRequests.winning;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import cuzk.control.v1.CardReport;
import cuzk.control.v1.DaemonStatus;
import cuzk.control.v1.FailureCause;
import cuzk.control.v1.JobList;
import cuzk.control.v1.JobReport;
import cuzk.control.v1.KindReport;
import cuzk.v1.AwaitProofResponse;
import cuzk.v1.ProofKind;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.client.ProofOutcome;
import cuzk4j.engine.Engine;
import cuzk4j.engine.fake.FakeCard;
import cuzk4j.engine.model.Setting;
import cuzk4j.filecoin.params.ParameterStore;
import cuzk4j.groth16.backend.DeviceException;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.protocol.Protocol;
import cuzk4j.server.config.Config;
import io.grpc.Status.Code;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an operator sees and steers. */
class ControlTest {
    @TempDir
    Path directory;

    private static SubmitProofRequest sector(long number) {
        return snap(number).toBuilder().setMinerId(1234).setSectorNumber(number).build();
    }

    @Test
    void theStatusShowsTheDaemonItsCardAndItsWork() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory)) {
            daemon.assertProves(snap(1));
            daemon.client.prove(WireRequests.damagedWindow(1));

            DaemonStatus status = daemon.client.daemonStatus();

            assertThat(status.getVersion()).matches("\\d+\\.\\d+\\.\\d+.*");
            assertThat(status.getPhase()).isEqualTo(DaemonStatus.Phase.SERVING);
            assertThat(status.getProblem()).isEmpty();
            assertThat(status.getSectorsPerDay()).isPositive();
            assertThat(status.getMemory().getBudgetBytes()).isEqualTo(16L << 30);
            assertThat(status.getMemory().getBudgetOrigin()).isEqualTo("memory.total_budget");
            assertThat(status.getProcess().getPid())
                    .isEqualTo(ProcessHandle.current().pid());
            assertThat(status.getProcess().getResidentBytes()).isPositive();
            assertThat(status.getCards(0).getKindsList()).hasSize(4);
            assertThat(status.getCircuitsList()).first().satisfies(circuit -> {
                assertThat(circuit.getId()).isEqualTo("snap-2k");
                assertThat(circuit.getPlacements(0).getCardBytes()).isPositive();
                assertThat(circuit.getPlacements(0).getPrepared()).isTrue();
                assertThat(circuit.getPreparedSaving()).isZero();
            });
            assertThat(status.getKindsList()).map(KindReport::getCompleted).containsExactly(0L, 1L, 0L, 0L);
            assertThat(status.getFailuresList()).singleElement().satisfies(job -> {
                assertThat(job.getKind()).isEqualTo(ProofKind.WINDOW_POST_PARTITION);
                assertThat(job.getCause()).isEqualTo(FailureCause.INPUT);
                assertThat(job.getDamagedSectorsList()).containsExactly(1L);
            });
        }
    }

    @Test
    void theStatusSaysWhereAPreparedKeyWouldPay() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory, Map.of("srs.use_prepared", "false"))) {
            daemon.client.preload("snap-2k");
            daemon.client.preload("wpost-2k");

            DaemonStatus status = daemon.client.daemonStatus();

            assertThat(status.getCircuits(0).getPlacements(0).getPrepared()).isFalse();
            assertThat(status.getCircuits(0).getPreparedSaving()).isStrictlyBetween(0.0, 1.0);
            assertThat(status.getCircuits(1).getPreparedSaving()).isZero();
        }
    }

    @Test
    void jobsAreListedAndCancelledByIdOrBySector() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory)) {
            daemon.card.hold(Lane.BULK);
            Future<ProofOutcome> seventh = daemon.client.attempt(sector(7));
            Future<ProofOutcome> eighth = daemon.client.attempt(sector(8));
            Future<AwaitProofResponse> ninth = daemon.client.proveAsync(sector(9));
            until(() -> daemon.client.jobs().getUnfinishedCount() == 3);
            assertThat(daemon.client.jobs().getUnfinishedList())
                    .map(job -> job.getRequestId() + " " + job.getMinerId() + " " + job.getSectorNumber())
                    .containsExactlyInAnyOrder("snap-7 1234 7", "snap-8 1234 8", "snap-9 1234 9");

            assertThat(daemon.client.cancelSector(999, 7)).isEmpty();
            assertThat(daemon.client.cancelSector(1234, 7)).containsExactly("snap-7");
            assertThat(daemon.client.cancelJobs("snap-8")).containsExactly("snap-8");
            assertRefused(() -> daemon.client.cancelJobs(""), Code.INVALID_ARGUMENT, "empty");
            daemon.card.release();

            assertThat(List.of(get(seventh), get(eighth)))
                    .map(ProofOutcome::cause)
                    .containsOnly(FailureCause.CANCELLED);
            daemon.assertProves(get(ninth), sector(9));
            JobList jobs = daemon.client.jobs();
            assertThat(jobs.getUnfinishedList()).isEmpty();
            assertThat(jobs.getRecentList())
                    .map(JobReport::getState)
                    .containsExactly(JobReport.State.COMPLETED, JobReport.State.CANCELLED, JobReport.State.CANCELLED);
        }
    }

    @Test
    void aPauseHoldsSealingServesPostAndShowsToABalancer() throws IOException {
        try (TestDaemon daemon = TestDaemon.ready(directory)) {
            daemon.assertProves(snap(1));
            assertThat(daemon.client.pause(false)).isFalse();
            assertThat(daemon.client.pause(true)).isTrue();
            Future<AwaitProofResponse> held = daemon.client.proveAsync(snap(2));
            until(() -> daemon.client.jobs().getUnfinishedList().stream()
                    .anyMatch(job -> job.getWaitingFor() == JobReport.Wait.PAUSE));

            DaemonStatus status = daemon.client.daemonStatus();
            assertThat(status.getPaused()).isTrue();
            assertThat(status.getCardsReleased()).isTrue();
            assertThat(status.getCircuitsList()).isEmpty();
            assertThat(daemon.health()).isEqualTo(ServingStatus.SERVING);
            assertThat(daemon.health(Protocol.SEALING)).isEqualTo(ServingStatus.NOT_SERVING);
            daemon.assertProves(window(1));
            daemon.assertProves(winning(1));
            assertThat(held).isNotDone();

            assertThat(daemon.client.resume()).isTrue();
            assertThat(daemon.client.resume()).isFalse();
            assertThat(daemon.health(Protocol.SEALING)).isEqualTo(ServingStatus.SERVING);
            daemon.assertProves(get(held), snap(2));
        }
    }

    @Test
    void aCardThatWasTakenOutIsTestedAndEnabled() throws IOException {
        Config config = Config.defaults(TestDaemon.onLoopback(Map.of()));
        FakeCard failing = new FakeCard(0);
        FakeCard sound = new FakeCard(1);
        try (TestDaemon daemon = new TestDaemon(
                directory,
                failing,
                config,
                () -> new Engine(
                        config.engine().with(Setting.WARM_UP, false),
                        List.of(failing.spec(), sound.spec()),
                        ParameterStore.seeded(directory, 1)))) {
            daemon.daemon.awaitReady();
            failing.failPass(new DeviceException("it fell off the bus", true));
            daemon.assertProves(window(1));
            assertThat(daemon.client.daemonStatus().getCards(0).getProblem()).contains("fell off the bus");

            until(() -> catchThrowable(() -> assertThat(daemon.client.enable(0)).isTrue()) == null);

            assertThat(daemon.client.daemonStatus().getCards(0).getState()).isNotEqualTo(CardReport.State.OUT);
            assertThat(daemon.client.enable(1)).isFalse();
            assertThatThrownBy(() -> daemon.client.enable(2)).hasMessageContaining("there is no card 2");
        }
    }
}
