package cuzk4j.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.grpc.Status;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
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
        long deadline = System.nanoTime() + TIMEOUT.toNanos();
        try {
            while (!condition.call()) {
                assertThat(deadline - System.nanoTime())
                        .as("time left for the condition")
                        .isPositive();
                LockSupport.parkNanos(10_000_000);
            }
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    static void assertRefused(ThrowingCallable call, Status.Code code, String reason) {
        assertThatThrownBy(call).satisfies(error -> {
            Status status = Status.fromThrowable(error);
            assertThat(status.getCode()).as(error.toString()).isEqualTo(code);
            assertThat(status.getDescription()).contains(reason);
        });
    }
}
