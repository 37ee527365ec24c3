package cuzk4j.server.service;

import static java.util.concurrent.CompletableFuture.completedFuture;

import cuzk.control.v1.CancelJobsRequest;
import cuzk.control.v1.CancelJobsResponse;
import cuzk.control.v1.CardReport;
import cuzk.control.v1.ControlGrpc;
import cuzk.control.v1.DaemonStatus;
import cuzk.control.v1.DrainResponse;
import cuzk.control.v1.EnableCardRequest;
import cuzk.control.v1.EnableCardResponse;
import cuzk.control.v1.JobList;
import cuzk.control.v1.ListJobsRequest;
import cuzk.control.v1.PauseRequest;
import cuzk.control.v1.PauseResponse;
import cuzk.control.v1.ResumeResponse;
import cuzk4j.engine.Engine;
import cuzk4j.engine.history.ListedJob;
import cuzk4j.engine.history.SearchResult;
import cuzk4j.engine.model.Pause;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.server.config.Release;
import cuzk4j.server.log.StandardError;
import cuzk4j.server.upload.UploadStats;
import cuzk4j.server.wire.EngineReport;
import cuzk4j.server.wire.JobReports;
import cuzk4j.server.wire.OwnProcess;
import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The calls of {@code cuzk4j.v1.Control}, with which an operator sees and steers the daemon. */
public final class ControlService implements BindableService {
    /** How long a balancer may go on sending calls after a health check has begun to fail. */
    private static final Duration BALANCER_LAG = Duration.ofSeconds(3);

    private final Engine engine;
    private final UploadStats uploads;
    private final Reloader reloader;
    private final HealthService health;

    public ControlService(Engine engine, UploadStats uploads, Reloader reloader, HealthService health) {
        this.engine = engine;
        this.uploads = uploads;
        this.reloader = reloader;
        this.health = health;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return new Routes(ControlGrpc.getServiceDescriptor())
                .add(ControlGrpc.getGetDaemonStatusMethod(), _ -> completedFuture(status()))
                .add(ControlGrpc.getListJobsMethod(), this::jobs)
                .add(ControlGrpc.getCancelJobsMethod(), call -> completedFuture(cancel(call)))
                .add(ControlGrpc.getPauseMethod(), this::pause)
                .add(ControlGrpc.getDrainMethod(), _ -> drain())
                .add(ControlGrpc.getResumeMethod(), _ -> completedFuture(resume()))
                .add(ControlGrpc.getEnableCardMethod(), this::enable)
                .add(ControlGrpc.getReloadMethod(), _ -> completedFuture(reloader.reload()))
                .build();
    }

    private DaemonStatus status() {
        DaemonStatus.Builder status = EngineReport.of(engine.snapshot(), engine.history());
        status.getMemoryBuilder()
                .setLimitBytes(reloader.config().host().memoryBytes())
                .setReceivingBytes(uploads.receivingBytes());
        if (!Caller.CURRENT.get().operator()) {
            hideJobs(status);
        }
        return status.setVersion(Release.version())
                .setCommit(Release.commit())
                .setConfig(reloader.report())
                .setProcess(OwnProcess.report())
                .setUploadsWaiting(uploads.waiting())
                .setLogLinesLost(StandardError.lostLines())
                .build();
    }

    /** A bridge on another host needs to know what can be proved. The texts of problems can name jobs and sectors. */
    private static void hideJobs(DaemonStatus.Builder status) {
        status.clearFailures();
        status.getCardsBuilderList().forEach(CardReport.Builder::clearCurrentJobId);
        status.getProblemsBuilderList()
                .forEach(problem -> problem.setTitle("The daemon has a problem")
                        .setReason("Only a caller that may steer it is told which.")
                        .setRemedy(Caller.REMEDY));
    }

    private CompletableFuture<JobList> jobs(ListJobsRequest call) {
        SearchResult.Request request = JobReports.request(call);
        List<ListedJob.Ended> failures = engine.history().failures().stream()
                .filter(request.query()::matches)
                .toList();
        return engine.search(request)
                .thenApply(found -> JobReports.of(found, failures)
                        .setUploadsWaiting(uploads.waiting())
                        .build());
    }

    private CancelJobsResponse cancel(CancelJobsRequest call) {
        List<String> cancelled = switch (call.getTargetCase()) {
            case ID -> {
                // It would match every job whose caller sent no id.
                if (call.getId().isEmpty()) {
                    throw new IllegalArgumentException("the id is empty");
                }
                yield engine.abort(call.getId());
            }
            case SECTOR ->
                engine.abort(call.getSector().getMinerId(), call.getSector().getSectorNumber());
            case TARGET_NOT_SET -> throw new IllegalArgumentException("name an id, or a miner and a sector");
        };
        return CancelJobsResponse.newBuilder().addAllJobIds(cancelled).build();
    }

    private CompletableFuture<PauseResponse> pause(PauseRequest call) {
        PauseResponse answer = PauseResponse.newBuilder()
                .setWasPaused(engine.snapshot().pause().holdsSealing())
                .build();
        CompletableFuture<Void> paused = engine.pause(call.getReleaseCards());
        health.refresh();
        return paused.thenApply(_ -> answer);
    }

    /** A slow upload may reach the engine after its cut-off, so that is moved behind the last one. */
    private CompletableFuture<DrainResponse> drain() {
        CompletableFuture<Void> accepted = engine.drainSealing();
        health.refresh();
        CompletableFuture<Void> uploaded = engine.time()
                .after(BALANCER_LAG)
                .thenCompose(_ -> uploads.arrived())
                .thenCompose(_ -> engine.snapshot().pause() == Pause.DRAINING ? engine.drainSealing() : accepted);
        return accepted.thenCompose(_ -> uploaded).thenApply(_ -> DrainResponse.getDefaultInstance());
    }

    private ResumeResponse resume() {
        boolean wasPaused = engine.resume();
        health.refresh();
        return ResumeResponse.newBuilder().setWasPaused(wasPaused).build();
    }

    private CompletableFuture<EnableCardResponse> enable(EnableCardRequest call) {
        boolean wasOut = engine.snapshot().cards().stream()
                .anyMatch(card -> card.index() == call.getCard() && card.state() == Snapshot.CardState.OUT);
        return engine.enable(call.getCard())
                .thenApply(
                        _ -> EnableCardResponse.newBuilder().setWasOut(wasOut).build());
    }
}
