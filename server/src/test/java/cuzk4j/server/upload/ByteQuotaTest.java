package cuzk4j.server.upload;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.engine.model.Priority;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ByteQuotaTest {
    private final ByteQuota quota = new ByteQuota(100, 3);
    private final List<String> entered = new ArrayList<>();

    private ByteQuota.Reservation join(String name, long bytes, Priority priority) {
        return quota.reserve(bytes, priority, () -> entered.add(name)).orElseThrow();
    }

    @Test
    void theLineGoesByPriorityAndThenByArrival() {
        ByteQuota.Reservation first = join("first", 80, Priority.NORMAL);
        join("large", 40, Priority.NORMAL);
        join("small", 10, Priority.NORMAL);
        join("high", 40, Priority.HIGH);
        assertThat(entered).containsExactly("first");
        assertThat(quota.reserve(1, Priority.NORMAL, () -> entered.add("refused")))
                .isEmpty();

        quota.release(first);

        assertThat(entered).containsExactly("first", "high", "large", "small");
        assertThat(quota.usedBytes()).isEqualTo(90);
    }

    @Test
    void aRequestLargerThanTheRoomGoesInAlone() {
        ByteQuota.Reservation small = join("small", 1, Priority.NORMAL);
        ByteQuota.Reservation gone = join("gone", 100, Priority.NORMAL);
        ByteQuota.Reservation huge = join("huge", 500, Priority.NORMAL);
        quota.release(gone);
        quota.release(small);
        quota.release(huge);

        assertThat(entered).containsExactly("small", "huge");
        assertThat(quota.usedBytes()).isZero();
    }
}
