package cuzk4j.server.upload;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.engine.model.Priority;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReceiveRoomTest {
    private final ReceiveRoom room = new ReceiveRoom(100, 3);
    private final List<String> entered = new ArrayList<>();

    private ReceiveRoom.Place join(String name, long bytes, Priority priority) {
        return room.join(bytes, priority, () -> entered.add(name)).orElseThrow();
    }

    @Test
    void theLineGoesByPriorityAndThenByArrival() {
        ReceiveRoom.Place first = join("first", 80, Priority.NORMAL);
        join("large", 40, Priority.NORMAL);
        join("small", 10, Priority.NORMAL);
        join("high", 40, Priority.HIGH);
        assertThat(entered).containsExactly("first");
        assertThat(room.join(1, Priority.NORMAL, () -> entered.add("refused"))).isEmpty();

        room.leave(first);

        assertThat(entered).containsExactly("first", "high", "large", "small");
        assertThat(room.usedBytes()).isEqualTo(90);
    }

    @Test
    void aRequestLargerThanTheRoomGoesInAlone() {
        ReceiveRoom.Place small = join("small", 1, Priority.NORMAL);
        ReceiveRoom.Place gone = join("gone", 100, Priority.NORMAL);
        ReceiveRoom.Place huge = join("huge", 500, Priority.NORMAL);
        room.leave(gone);
        room.leave(small);
        room.leave(huge);

        assertThat(entered).containsExactly("small", "huge");
        assertThat(room.usedBytes()).isZero();
    }
}
