package cuzk4j.engine.scheduler;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Failure.Cause;
import cuzk4j.engine.model.KindPolicy;
import cuzk4j.filecoin.model.CircuitId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Plays the host. A witness is a text that names its content and partition, and a proof is that text again. */
final class SimulatedHost {
    /** Content that starts like this fails its check, which for a PoSt is its witness. Content that starts with the other breaks a constraint. */
    static final String INVALID = "invalid";

    static final String UNSATISFIED = "unsatisfied";

    static final Failure ARRIVING = Failure.forNow(Cause.PARAMETERS, "the file is still being downloaded");

    static final class Memory {
        final long bytes;
        String witness = "";
        boolean writing;
        boolean underWay;

        /** The ends of the passes that follow the writer. They never come if it fails. */
        final List<Runnable> whenWritten = new ArrayList<>();

        int readers;

        /** A lost card was reading it, so it is outside the budget. */
        boolean quarantined;

        Memory(long bytes) {
            this.bytes = bytes;
        }
    }

    record Half(long pass, long job, int partition) {}

    record Answer(int card, String witness, boolean prepared, boolean wrong) {}

    final Map<Long, Submission> jobs = new HashMap<>();
    final Map<Long, Memory> buffers = new HashMap<>();
    final Map<Half, Answer> answers = new HashMap<>();

    private final Agenda agenda;
    private final Physics physics;
    private final Consumer<Event> events;

    SimulatedHost(Agenda agenda, Physics physics, Consumer<Event> events) {
        this.agenda = agenda;
        this.physics = physics;
        this.events = events;
    }

    static String witness(String digest, int partition) {
        return digest + "/" + partition + ";";
    }

    Submission job(long id) {
        return requireNonNull(jobs.get(id), "a command for a job that has ended");
    }

    Memory buffer(long id) {
        return requireNonNull(buffers.get(id), "a command for a buffer that is not there");
    }

    void accept(Command.ForHost command) {
        switch (command) {
            case Command.Decode decode -> decode(decode.job(), job(decode.job()));
            case Command.Compile(CircuitId circuit) -> answer(500, compile(circuit));
            case Command.Allocate allocate -> allocate(allocate);
            case Command.Free(long id) -> {
                assertFalse(buffer(id).writing || buffer(id).readers > 0, "a buffer in use is freed");
                buffers.remove(id);
                answer(20, new Event.Freed(id));
            }
            case Command.MakeWitness make -> makeWitness(make);
            case Command.Verify verify -> answer(15, verify(verify));
            case Command.SuspendPrepared(CircuitId circuit) -> assertTrue(physics.suspendedPreparedFiles.add(circuit));
            case Command.ResumePrepared(CircuitId circuit) ->
                assertTrue(physics.suspendedPreparedFiles.remove(circuit));
            case Command.RejectPrepared reject -> physics.preparedFiles.remove(reject.circuit());
            case Command.Diagnose(CircuitId circuit) -> answer(60_000, diagnose(circuit));
        }
    }

    private void answer(int millis, Event event) {
        agenda.finish(physics.nanos(millis), () -> events.accept(event));
    }

    private void decode(long id, Submission job) {
        Physics.Cost cost = Physics.cost(job.kind());
        agenda.finish(physics.nanos(cost.witnessMillis()), () -> {
            events.accept(new Event.Decoded(id, Physics.circuit(job.kind()), cost.partitions(), job.bytes() / 4));
            answer(
                    cost.witnessMillis() / 2,
                    job.digest().startsWith(INVALID)
                                    && !KindPolicy.of(job.kind()).deadline()
                            ? new Event.DecodeFailed(id, new Failure(Cause.INPUT, "a broken path"))
                            : new Event.Checked(id, 1));
        });
    }

    private Event compile(CircuitId circuit) {
        if (physics.arrivingFiles.contains(circuit)) {
            return new Event.CompileFailed(circuit, ARRIVING);
        }
        return physics.missingFiles.contains(circuit)
                ? new Event.CompileFailed(circuit, new Failure(Cause.PARAMETERS, "the file is missing"))
                : new Event.Compiled(circuit, Physics.cost(circuit.kind()).witnessBytes());
    }

    private void allocate(Command.Allocate allocate) {
        agenda.finish(physics.nanos((int) (allocate.bytes() / Physics.MIB)), () -> {
            if (physics.fault()) {
                events.accept(new Event.AllocationFailed(allocate.buffer(), new Failure(Cause.MEMORY, "no pages")));
            } else {
                buffers.put(allocate.buffer(), new Memory(allocate.bytes()));
                events.accept(new Event.Allocated(allocate.buffer()));
            }
        });
    }

    private void makeWitness(Command.MakeWitness make) {
        Submission job = job(make.job());
        Physics.Cost cost = Physics.cost(job.kind());
        Memory memory = buffer(make.buffer());
        assertFalse(memory.quarantined || memory.writing || memory.readers > 0, "a buffer in use is overwritten");
        assertEquals(cost.witnessBytes(), memory.bytes);
        memory.writing = true;
        long nanos = physics.nanos(cost.witnessMillis());
        agenda.finish(nanos / 4, () -> {
            if (KindPolicy.of(job.kind()).startsEarly()) {
                memory.underWay = true;
                events.accept(new Event.WitnessUnderWay(make.buffer()));
            }
            agenda.finish(nanos - nanos / 4, () -> endWitness(make, job, memory));
        });
    }

    private void endWitness(Command.MakeWitness make, Submission job, Memory memory) {
        memory.writing = false;
        memory.underWay = false;
        memory.witness = witness(job.digest(), make.partition());
        List<Runnable> followers = List.copyOf(memory.whenWritten);
        memory.whenWritten.clear();
        if (!jobs.containsKey(make.job())) {
            events.accept(new Event.WitnessFailed(make.buffer(), new Failure(Cause.CANCELLED, "ended")));
        } else if (job.digest().startsWith(INVALID)) {
            events.accept(new Event.WitnessFailed(make.buffer(), new Failure(Cause.INPUT, "a broken path")));
        } else {
            events.accept(new Event.WitnessMade(make.buffer(), 1));
            followers.forEach(Runnable::run);
        }
    }

    private Event verify(Command.Verify verify) {
        String expected = witness(job(verify.job()).digest(), verify.partition());
        Answer quotient = answerOf(verify.quotientPass(), verify);
        Answer sums = answerOf(verify.sumsPass(), verify);
        assertTrue(quotient.witness.equals(expected) && sums.witness.equals(expected), "another's witness");
        assertEquals(quotient.prepared, sums.prepared, "passes from different forms of the key");
        if (quotient.wrong || sums.wrong) {
            return new Event.VerifyFailed(
                    verify.job(), verify.partition(), new Failure(Cause.CARD, "it does not verify"));
        }
        Set<Integer> wrongCards = new HashSet<>();
        answers.forEach((half, answer) -> {
            if (answer.wrong
                    && answer.prepared == sums.prepared
                    && half.job == verify.job()
                    && half.partition == verify.partition()) {
                wrongCards.add(answer.card);
            }
        });
        return new Event.Verified(verify.job(), verify.partition(), expected.getBytes(US_ASCII), 1, wrongCards);
    }

    private Answer answerOf(long pass, Command.Verify verify) {
        return requireNonNull(
                answers.get(new Half(pass, verify.job(), verify.partition())), "a pass that has not ended");
    }

    private Event diagnose(CircuitId circuit) {
        boolean damaged = physics.damagedFiles.contains(circuit);
        return new Event.Diagnosed(
                circuit, damaged ? Event.Verdict.DAMAGED : Event.Verdict.INTACT, "the digest says so");
    }
}
