package cuzk4j.bridges.lotus;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import cuzk4j.bridges.rpc.CallPort;
import cuzk4j.bridges.rpc.HttpCall;
import cuzk4j.bridges.rpc.RpcFault;
import cuzk4j.bridges.rpc.RpcUrl;
import cuzk4j.bridges.rpc.SilenceWatch;
import cuzk4j.bridges.task.PooledBytes;
import cuzk4j.bridges.task.Retries;
import cuzk4j.support.TimeSource;
import io.netty.handler.codec.http.HttpMethod;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** JSON-RPC over HTTP, one call a connection, for callers whose token has {@code admin}. */
final class WorkerServer implements CallPort.Handler {
    private static final Logger LOG = LoggerFactory.getLogger(WorkerServer.class);
    private static final String BEARER = "Bearer ";

    /** Only a task call is longer. */
    private static final int SMALL_CALL_BYTES = 4096;

    /** How long a task call with a new token is held while the miner cannot be asked about it. */
    private static final Duration TOKEN_PATIENCE = Duration.ofMinutes(2);

    private final AdminTokens tokens;
    private final CallIntake intake;
    private final WorkerMethods methods;
    private final SilenceWatch silence;
    private final TimeSource time;

    WorkerServer(AdminTokens tokens, CallIntake intake, WorkerMethods methods, SilenceWatch silence, TimeSource time) {
        this.time = time;
        this.silence = silence;
        this.tokens = tokens;
        this.intake = intake;
        this.methods = methods;
    }

    @Override
    public void handle(HttpCall call) throws IOException, InterruptedException {
        try {
            if (!call.head().uri().startsWith(RpcUrl.PATH)) {
                call.answer(404, "text/plain", "this worker serves only " + RpcUrl.PATH);
            } else if (!admits(call)) {
                call.answer(401, "text/plain", "this needs a token with the miner's admin right");
            } else if (call.head().method().equals(HttpMethod.POST)) {
                answer(call);
            } else {
                String hint = "this worker takes no websockets: set WORKER_API_INFO=TOKEN:http://HOST:PORT";
                LOG.warn(hint);
                call.answer(405, "text/plain", hint);
            }
        } catch (MinerException e) {
            call.answer(503, "text/plain", "the miner cannot be asked about this token");
        }
    }

    private boolean admits(HttpCall call) throws MinerException, InterruptedException {
        String header = call.head().headers().get("Authorization");
        if (header == null || !header.startsWith(BEARER) || header.length() > SMALL_CALL_BYTES) {
            return false;
        }
        long deadline = System.nanoTime() + TOKEN_PATIENCE.toNanos();
        Retries retries = new Retries(LOG, time);
        while (true) {
            try {
                boolean admin = tokens.admits(header.substring(BEARER.length()));
                if (admin) {
                    silence.trust();
                }
                return admin;
            } catch (MinerException e) {
                if (call.length() <= SMALL_CALL_BYTES || deadline - System.nanoTime() < 0) {
                    throw e;
                }
                retries.pause("a call waits until the miner can be asked about its token", Duration.ofSeconds(1));
            }
        }
    }

    private void answer(HttpCall call) throws IOException, InterruptedException {
        ObjectNode answer =
                JsonNodeFactory.instance.objectNode().put("jsonrpc", "2.0").putNull("id");
        int status = 200;
        InputStream in = call.body();
        try (PooledBytes body = new PooledBytes()) {
            RpcHead head = head(body, in);
            answer.set("id", head.id());
            answer.set("result", result(head, body, call));
        } catch (RpcFault fault) {
            answer.putObject("error").put("code", fault.code()).put("message", fault.getMessage());
            status = fault.httpStatus();
        }
        call.answer(status, "application/json", answer.toString());
        // Closing with bytes unread would reset the connection, and the caller could lose the answer.
        in.transferTo(OutputStream.nullOutputStream());
    }

    private static RpcHead head(PooledBytes body, InputStream in) throws IOException, RpcFault {
        try {
            return RpcHead.read(body.recording(in, CallIntake.MAX_BODY_BYTES));
        } catch (RpcFault fault) {
            throw body.size() > CallIntake.MAX_BODY_BYTES ? RpcFault.unreadable(CallIntake.TOO_LONG) : fault;
        }
    }

    private JsonNode result(RpcHead head, PooledBytes body, HttpCall call)
            throws IOException, InterruptedException, RpcFault {
        Optional<LotusTask> task = LotusTask.calledBy(head.method());
        if (task.isEmpty()) {
            return methods.call(head);
        }
        if (head.count() == 0) {
            throw RpcFault.wrongParameters("wrong param count: " + task.get().method + " names no sector");
        }
        return intake.accept(task.get(), head, body, call.body(), call.length()).toJson();
    }
}
