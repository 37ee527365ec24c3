package cuzk4j.groth16.cpu;

import cuzk4j.groth16.backend.Lane;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Admits one task at a time, as a card's lane does. That bounds the scratch memory which tasks take. */
final class CpuLane {
    private final Lane lane;
    private final AtomicReference<@Nullable CpuTask<?>> user = new AtomicReference<>();

    CpuLane(Lane lane) {
        this.lane = lane;
    }

    /** For a task that may run beside any other. */
    static CpuLane unshared() {
        return new CpuLane(Lane.BULK);
    }

    void claim(CpuTask<?> task) {
        if (!user.compareAndSet(null, task) && !task.equals(user.get())) {
            throw new IllegalStateException("The " + lane + " lane already runs a task");
        }
    }

    void release(CpuTask<?> task) {
        user.compareAndSet(task, null);
    }
}
