package cuzk4j.engine.host;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.support.TimeSource;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class RepeaterTest {
    @Test
    void anActionThatThrowsIsReportedAndRunsAgain() throws InterruptedException {
        CountDownLatch reports = new CountDownLatch(3);
        try (Repeater repeater = new Repeater(TimeSource.SYSTEM, _ -> reports.countDown())) {
            repeater.every(Duration.ofMillis(1), () -> {
                throw new IllegalStateException("again");
            });
            assertThat(reports.await(2, TimeUnit.MINUTES)).isTrue();
        }
    }
}
