package cuzk4j.server.monitor;

import cuzk.trace.v1.GetTraceRequest;
import cuzk.trace.v1.Trace;
import cuzk4j.engine.Engine;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.groth16.backend.CardId;
import cuzk4j.protocol.Address;
import cuzk4j.server.config.Config;
import cuzk4j.server.config.MonitorConfig;
import cuzk4j.server.upload.UploadStats;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Everything that observes one engine. A part that cannot be set up is logged and left out, since no such failure
 * is a reason to miss a PoSt.
 */
public final class Monitor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Monitor.class);

    private final RecentSpans spans = new RecentSpans();
    private final Engine engine;
    private final Metrics metrics;
    private final FailedRequests failedRequests;
    private final @Nullable TraceFile trace;
    private final @Nullable StatusServer http;

    public Monitor(Config config, Engine engine, UploadStats uploads) {
        this.engine = engine;
        MonitorConfig settings = config.monitor();
        List<CardId> cards =
                engine.snapshot().cards().stream().map(Snapshot.CardStatus::id).toList();
        TraceFile file =
                settings.traceFile() == null ? null : new TraceFile(settings.traceFile(), TraceFile.MAX_BYTES, cards);
        trace = file;
        metrics = new Metrics(() -> StateMetrics.of(engine.snapshot(), uploads, file == null ? 0 : file.lostEvents()));
        engine.addListener(metrics);
        engine.addListener(spans);
        if (file != null) {
            engine.addListener(file);
        }
        if (settings.timeline()) {
            engine.addListener(new TimelineLines(System.err));
        }
        failedRequests = new FailedRequests(settings);
        http = openHttp(settings.statusListen(), new StatusJson(config.engine().threads(), uploads, engine.history()));
    }

    private @Nullable StatusServer openHttp(Address.@Nullable Tcp address, StatusJson status) {
        if (address == null) {
            return null;
        }
        try {
            StatusServer opened = new StatusServer(address, engine, status, spans, metrics);
            LOG.info("the status page is at http://{}/", opened.address());
            return opened;
        } catch (IOException e) {
            LOG.error("cannot serve the status page on {}: {}", address, e.getMessage());
            return null;
        }
    }

    /** Begins a new trace if its file was moved away, as log rotation does. It does not wait for the disk. */
    public void reopen() {
        if (trace != null) {
            Thread.ofPlatform().name("trace-reopen").daemon().start(trace::reopen);
        }
    }

    public Trace trace(GetTraceRequest request) {
        return spans.toTrace(request, engine.snapshot().uptime());
    }

    /** In Prometheus's text format. */
    public String metrics() {
        return metrics.scrape();
    }

    public FailedRequests failedRequests() {
        return failedRequests;
    }

    public Optional<Address> address() {
        return Optional.ofNullable(http).map(StatusServer::address);
    }

    @Override
    public void close() {
        if (http != null) {
            http.close();
        }
        if (trace != null) {
            trace.close();
        }
        failedRequests.close();
    }
}
