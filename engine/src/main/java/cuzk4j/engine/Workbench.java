package cuzk4j.engine;

import static java.util.Objects.requireNonNull;

import cuzk4j.groth16.HostMemory;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The data behind the numbers by which the scheduler names jobs and buffers. */
final class Workbench {
    private final Map<Long, JobWork> jobs = new ConcurrentHashMap<>();
    private final Map<Long, HostMemory> buffers = new ConcurrentHashMap<>();

    void addJob(long id, JobWork job) {
        jobs.put(id, job);
    }

    /** Ask when the command arrives: later, the job may have ended. */
    JobWork job(long id) {
        return requireNonNull(jobs.get(id));
    }

    JobWork removeJob(long id) {
        return requireNonNull(jobs.remove(id));
    }

    void addBuffer(long id, HostMemory memory) {
        buffers.put(id, memory);
    }

    HostMemory buffer(long id) {
        return requireNonNull(buffers.get(id));
    }

    HostMemory removeBuffer(long id) {
        return requireNonNull(buffers.remove(id));
    }
}
