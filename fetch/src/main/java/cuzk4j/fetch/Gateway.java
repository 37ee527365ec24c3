package cuzk4j.fetch;

import static java.net.HttpURLConnection.HTTP_CLIENT_TIMEOUT;
import static java.net.HttpURLConnection.HTTP_INTERNAL_ERROR;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_PARTIAL;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import cuzk4j.support.IoText;
import cuzk4j.support.Text;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/** A server that has files by their content id. It hands on only replies whose headers fit what was asked for. */
final class Gateway {
    private static final int TOO_MANY_REQUESTS = 429;
    private static final Pattern CONTENT_RANGE = Pattern.compile("(?i)bytes (\\d{1,18})-(\\d{1,18})/(\\d{1,18}|\\*)");

    /** An answer that asking again will not change. */
    static final class Refusal extends IOException {
        Refusal(String message) {
            super(message);
        }
    }

    /** The server is busy, and says for how long. */
    static final class Busy extends IOException {
        final Duration retryAfter;

        Busy(String message, Duration retryAfter) {
            super(message);
            this.retryAfter = retryAfter;
        }
    }

    /**
     * The body of a reply.
     *
     * @param whole whether it is the whole file, from a server that ignores ranges
     * @param fileBytes the file's length by this reply, or the known one if the reply does not say
     */
    record Reply(InputStream body, boolean whole, long fileBytes) implements AutoCloseable {
        @Override
        public void close() throws IOException {
            body.close();
        }
    }

    private final OkHttpClient client;
    private final HttpUrl base;
    private final String route;
    private volatile boolean hasWorked;
    private volatile boolean hasSentRanges;

    /** {@code route} follows the gateway's name in messages. */
    Gateway(OkHttpClient client, HttpUrl base, String route) {
        this.client = client;
        this.base = base;
        this.route = route;
    }

    /** Asks for the bytes from {@code from} up to {@code to}, which is left out. */
    Reply open(PublishedFile file, long from, long to) throws IOException {
        Request.Builder request = new Request.Builder()
                .url(base.newBuilder().addPathSegment(file.entry().cid()).build())
                .header("Range", "bytes=" + from + "-" + (to - 1))
                .header("Accept-Encoding", "identity")
                .header("User-Agent", "cuzk4j");
        if (!base.username().isEmpty()) {
            request.header("Authorization", Credentials.basic(base.username(), base.password(), UTF_8));
        }
        Response response = client.newCall(request.build()).execute();
        try {
            Reply reply = judge(response, file, from);
            hasWorked = true;
            if (!reply.whole()) {
                hasSentRanges = true;
            }
            return reply;
        } catch (IOException e) {
            response.close();
            throw e;
        }
    }

    boolean hasWorked() {
        return hasWorked;
    }

    boolean hasSentRanges() {
        return hasSentRanges;
    }

    /** One line, with nothing in it that a terminal would obey. */
    String describe(IOException failure) {
        String reason = switch (failure) {
            case UnknownHostException _ -> "cannot look up " + failure.getMessage();
            case SocketTimeoutException _ -> "the connection went silent";
            default ->
                Throwables.getCausalChain(failure).stream().anyMatch(CertificateException.class::isInstance)
                        ? "its certificate is not trusted ("
                                + Throwables.getRootCause(failure).getMessage()
                                + "); CURL_CA_BUNDLE can name another authority"
                        : IoText.reason(failure);
        };
        return this + route + ": " + Text.oneLine(reason);
    }

    /** Without the login and the query, which may be secrets. */
    @Override
    public String toString() {
        return base.newBuilder().username("").password("").query(null).toString();
    }

    private static Reply judge(Response response, PublishedFile file, long from) throws IOException {
        boolean whole = response.code() == HTTP_OK;
        if (!whole && response.code() != HTTP_PARTIAL) {
            throw failure(response);
        }
        long stated = whole ? response.body().contentLength() : fileBytesOfRange(response, from);
        if (stated >= 0 && !file.mayHaveLength(stated)) {
            throw new IOException("it offers %s bytes, but %s has %s: that may be an error page"
                    .formatted(stated, file.label(), file.bytes()));
        }
        if (stated < 0 && header(response, "Content-Type").matches("(?i)(text/html|application/json).*")) {
            throw new IOException("it sends a web page in place of " + file.label());
        }
        if (!header(response, "Content-Encoding").matches("(?i)(identity)?")) {
            throw new IOException("it compresses the file, though we asked it not to");
        }
        return new Reply(response.body().byteStream(), whole, Math.max(stated, file.bytes()));
    }

    /** -1 if the reply does not say. */
    private static long fileBytesOfRange(Response response, long from) throws IOException {
        String header = header(response, "Content-Range");
        Matcher range = CONTENT_RANGE.matcher(header);
        long length = response.body().contentLength();
        if (!range.matches()
                || Long.parseLong(range.group(1)) != from
                || (length >= 0 && length != Long.parseLong(range.group(2)) + 1 - from)) {
            throw new IOException(
                    "asked for the bytes from %s on, it sends the Content-Range '%s'".formatted(from, header));
        }
        return range.group(3).equals("*") ? -1 : Long.parseLong(range.group(3));
    }

    private static IOException failure(Response response) {
        int status = response.code();
        String message = "it answers with status " + status;
        if (status < HTTP_INTERNAL_ERROR && status != TOO_MANY_REQUESTS && status != HTTP_CLIENT_TIMEOUT) {
            return new Refusal(message);
        }
        String seconds = header(response, "Retry-After");
        return seconds.matches("\\d{1,3}")
                ? new Busy(message, Duration.ofSeconds(Integer.parseInt(seconds)))
                : new IOException(message);
    }

    private static String header(Response response, String name) {
        return Objects.requireNonNullElse(response.header(name), "");
    }
}
