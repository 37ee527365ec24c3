package cuzk4j.groth16.timing;

import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.groth16.backend.ProvingKey;
import cuzk4j.groth16.backend.Task;
import cuzk4j.groth16.params.StandInFile;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Witness;
import java.util.List;

/**
 * Times a circuit's real passes, with real witnesses and the back end's own plan for its memory. Only the bases are
 * those of a {@link StandInFile}.
 */
public final class PassTimer implements AutoCloseable {
    private final Backend backend;
    private final ProvingKey key;

    /** Loads the key, which holds the back end's memory until this is closed. */
    public PassTimer(Backend backend, Circuit circuit, boolean prepared) {
        this.backend = backend;
        key = backend.load(circuit, new StandInFile(circuit, prepared), Lane.BULK)
                .run();
    }

    public PassTime quotient(Witness witness) {
        return time(key.quotient(witness));
    }

    /** As many passes as the group needs. */
    public PassTime sums(List<Witness> witnesses) {
        int taken = Math.min(witnesses.size(), key.maxGroup());
        PassTime one = time(key.sums(witnesses.subList(0, taken)));
        double passes = Math.ceilDiv(witnesses.size(), taken);
        return new PassTime(one.seconds() * passes, one.msmSeconds() * passes);
    }

    /** The witnesses that can share a pass over L, A and B. */
    public int maxGroup() {
        return key.maxGroup();
    }

    @Override
    public void close() {
        key.close();
        backend.trim();
    }

    private static PassTime time(Task<?> task) {
        task.run();
        return PassTime.of(task.stageNanos());
    }
}
