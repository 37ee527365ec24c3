package cuzk4j.engine.scheduler;

import cuzk4j.engine.model.Span.Stage;
import java.util.List;

/** One task on a card: the quotient of one partition, or the sums of several. */
final class Pass {
    final long id;
    final Key key;
    final Stage stage;
    final List<Partition> members;
    final List<Buffer> buffers;
    final long startedAt;
    boolean done;
    boolean abandoned;

    Pass(long id, Key key, Stage stage, List<Partition> members, List<Buffer> buffers, long startedAt) {
        this.id = id;
        this.key = key;
        this.stage = stage;
        this.members = members;
        this.buffers = buffers;
        this.startedAt = startedAt;
    }

    /** The members that still want its result. */
    List<Partition> waiting() {
        return members.stream()
                .filter(partition -> partition.passes.get(stage) == this)
                .toList();
    }
}
