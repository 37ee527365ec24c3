package cuzk4j.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.grpc.Status;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Waits for outcomes, with a limit that only a hang reaches. */
final class Waiting {
    static final Duration TIMEOUT = Duration.ofSeconds(60);

    private Waiting() {}

    static <T> T get(Future<T> future) {
        try {
            return future.get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException | InterruptedException | TimeoutException e) {
            throw new IllegalStateException(e);
        }
    }

    static void until(Callable<Boolean> condition) {
        await().atMost(TIMEOUT)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .until(condition);
    }

    static void assertRefused(ThrowingCallable call, Status.Code code, String reason) {
        assertThatThrownBy(call).satisfies(error -> {
            Status status = Status.fromThrowable(error);
            assertThat(status.getCode()).as(error.toString()).isEqualTo(code);
            assertThat(status.getDescription()).contains(reason);
        });
    }
}
