package cuzk4j.engine.runtime;

import static java.util.Objects.requireNonNull;

import cuzk4j.groth16.backend.HostMemory;
import cuzk4j.r1cs.Witness;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The data behind the numbers by which the scheduler names jobs and buffers. */
public final class Registry {
    private final Map<Long, JobWork> jobs = new ConcurrentHashMap<>();
    private final Map<Long, HostMemory> buffers = new ConcurrentHashMap<>();
    private final Map<Long, Witness> witnesses = new ConcurrentHashMap<>();

    void addJob(long id, JobWork job) {
        jobs.put(id, job);
    }

    /** Ask when the command arrives: later, the job may have ended. */
    public JobWork job(long id) {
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

    void beginWitness(long buffer, Witness witness) {
        witnesses.put(buffer, witness);
    }

    /** The one that was last begun in a buffer. */
    public Witness witness(long buffer) {
        return requireNonNull(witnesses.get(buffer));
    }

    HostMemory removeBuffer(long id) {
        witnesses.remove(id);
        return requireNonNull(buffers.remove(id));
    }
}
