package cuzk4j.server.monitor;

import cuzk4j.engine.Engine;
import cuzk4j.server.config.Address;
import cuzk4j.server.config.Config;
import cuzk4j.server.config.WatchConfig;
import cuzk4j.server.upload.Uploads;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Everything that observes one engine. A part that cannot be set up is logged and left out, since no such trouble
 * is a reason to miss a PoSt.
 */
public final class Watch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Watch.class);

    private final Metrics metrics;
    private final FailedRequests failedRequests;
    private final @Nullable TraceFile trace;
    private final @Nullable StatusServer http;

    public Watch(Config config, Engine engine, Uploads uploads) {
        WatchConfig watch = config.watch();
        metrics = new Metrics(engine::snapshot, uploads);
        engine.addListener(metrics);
        if (watch.timeline()) {
            engine.addListener(new TimelineLines(System.err));
        }
        failedRequests = new FailedRequests(watch);
        trace = openTrace(watch, engine);
        http = openHttp(config, engine, uploads, metrics);
    }

    private static @Nullable TraceFile openTrace(WatchConfig config, Engine engine) {
        if (config.traceFile() == null) {
            return null;
        }
        try {
            TraceFile trace = new TraceFile(config.traceFile(), TraceFile.MAX_BYTES);
            engine.addListener(trace);
            return trace;
        } catch (IOException e) {
            LOG.error("cannot write logging.trace_file: {}", e.toString());
            return null;
        }
    }

    private static @Nullable StatusServer openHttp(Config config, Engine engine, Uploads uploads, Metrics metrics) {
        Address.Tcp address = config.watch().statusListen();
        if (address == null) {
            return null;
        }
        try {
            RecentSpans spans = new RecentSpans();
            StatusJson status = new StatusJson(config.engine().threads(), uploads);
            StatusServer http = new StatusServer(address, engine::snapshot, status, spans, metrics);
            engine.addListener(spans);
            LOG.info("the status page is at http://{}/", http.address());
            return http;
        } catch (IOException e) {
            LOG.error("cannot serve the status page on {}: {}", address, e.getMessage());
            return null;
        }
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
