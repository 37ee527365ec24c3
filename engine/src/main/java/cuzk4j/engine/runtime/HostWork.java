package cuzk4j.engine.runtime;

import cuzk4j.engine.host.WorkerPool;
import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.KindPolicy;
import cuzk4j.engine.model.Rank;
import cuzk4j.engine.model.Span;
import cuzk4j.engine.model.Span.Stage;
import cuzk4j.engine.scheduler.Command;
import cuzk4j.engine.scheduler.Event;
import cuzk4j.filecoin.Statements;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.Statement;
import cuzk4j.filecoin.vanilla.InvalidRequestException;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.HostMemory;
import cuzk4j.groth16.backend.ProvingKey;
import cuzk4j.math.Fr;
import cuzk4j.math.Workers;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Watermark;
import cuzk4j.r1cs.Witness;
import java.security.SecureRandom;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Carries out the commands for the host: computing by rank in the pool, and whatever may block in the background. */
public final class HostWork {
    private final Services services;
    private final WorkerPool pool;
    private final IntFunction<Backend> backends;
    private final @Nullable RandomGenerator blinding;

    public HostWork(Services services, IntFunction<Backend> backends, boolean unblinded) {
        this.services = services;
        this.pool = services.pool();
        this.backends = backends;
        this.blinding = unblinded ? null : new SecureRandom();
    }

    public void accept(Command.ForHost command) {
        switch (command) {
            case Command.Decode decode -> {
                JobWork job = services.registry().job(decode.job());
                pool.execute(decode.rank(), () -> decode(decode, job));
            }
            case Command.MakeWitness make -> {
                JobWork job = services.registry().job(make.job());
                pool.execute(
                        make.rank(),
                        reporting(
                                () -> witness(make, job), failure -> new Event.WitnessFailed(make.buffer(), failure)));
            }
            case Command.Verify verify -> {
                JobWork job = services.registry().job(verify.job());
                pool.execute(
                        verify.rank(),
                        reporting(
                                () -> verify(verify, job),
                                failure -> new Event.VerifyFailed(verify.job(), verify.partition(), failure)));
            }
            case Command.Compile(CircuitId circuit) ->
                inBackground(() -> compile(circuit), failure -> new Event.CompileFailed(circuit, failure));
            case Command.Allocate allocate ->
                inBackground(
                        () -> allocate(allocate), failure -> new Event.AllocationFailed(allocate.buffer(), failure));
            case Command.Free(long buffer) -> inBackground(() -> free(buffer), _ -> new Event.Freed(buffer));
            case Command.SuspendPrepared(CircuitId circuit) ->
                services.parameters().suspendPrepared(circuit);
            case Command.ResumePrepared(CircuitId circuit) ->
                services.parameters().resumePrepared(circuit);
            case Command.RejectPrepared(CircuitId circuit, String reason) ->
                services.parameters().rejectSuspended(circuit, reason);
            case Command.Diagnose(CircuitId circuit) ->
                inBackground(
                        () -> services.parameters().diagnose(circuit),
                        failure -> new Event.Diagnosed(
                                circuit,
                                failure.cause() == Failure.Cause.PARAMETERS
                                        ? Event.Verdict.DAMAGED
                                        : Event.Verdict.NOT_CHECKED,
                                failure.message()));
        }
    }

    private void inBackground(Supplier<Event> work, Function<Failure, Event> failed) {
        services.background().execute(reporting(work, failed));
    }

    /** Whatever happens, the scheduler gets exactly one event. */
    private Runnable reporting(Supplier<Event> work, Function<Failure, Event> failed) {
        return () -> {
            Event outcome;
            try {
                outcome = work.get();
            } catch (RuntimeException | Error e) {
                outcome = failed.apply(Failures.of(e));
            }
            services.events().accept(outcome);
        };
    }

    private void decode(Command.Decode command, JobWork job) {
        reporting(() -> decodeAndCheck(command, job), failure -> new Event.DecodeFailed(command.job(), failure))
                .run();
        services.listeners().reply(() -> job.released.complete(null));
    }

    /** The scheduler learns the circuit before the check, so that its key can be loaded meanwhile. */
    private Event decodeAndCheck(Command.Decode command, JobWork job) {
        Workers workers = workers(command.rank(), job);
        try (Timeline.Open span = services.timeline().onHost(Stage.DECODE, job, Span.NONE)) {
            Statement statement = Statements.decode(job.takeRequest().orElseThrow(CancellationException::new), workers);
            job.decoded(statement);
            services.events()
                    .accept(new Event.Decoded(
                            command.job(), statement.circuitId(), statement.partitions(), statement.heapBytes()));
            statement.checkBeforeWitness(workers);
            return new Event.Checked(command.job(), span.end());
        }
    }

    private Event witness(Command.MakeWitness command, JobWork job) {
        Workers workers = workers(command.rank(), job);
        Statement statement = job.statement();
        int partition = command.partition();
        job.beginWitness(partition);
        try (Timeline.Open span = services.timeline().onHost(Stage.WITNESS, job, partition)) {
            HostMemory memory = services.registry().buffer(command.buffer());
            Circuit circuit = statement.circuitId().circuit();
            Witness witness = new Witness(circuit, memory.segment(), watermark(command, job, circuit));
            services.registry().beginWitness(command.buffer(), witness);
            List<Fr> inputs = statement.publicInputs(partition);
            job.partition(partition).publicInputs = inputs;
            // A card that follows the watermark needs all inputs at once. Filling writes them again, from the paths.
            for (int i = 0; i < inputs.size(); i++) {
                witness.set(i + 1, inputs.get(i));
            }
            statement.fillWitness(partition, witness, workers);
            requireInputs(witness, inputs, partition);
            long nanos = span.end();
            beginWait(job, partition);
            return new Event.WitnessMade(command.buffer(), nanos);
        }
    }

    private Watermark watermark(Command.MakeWitness command, JobWork job, Circuit circuit) {
        Runnable offer = () -> {
            beginWait(job, command.partition());
            services.events().accept(new Event.WitnessUnderWay(command.buffer()));
        };
        return KindPolicy.of(job.kind).startsEarly()
                ? new Watermark(circuit.variables() / ProvingKey.FOLLOWING_PARTS, offer)
                : Watermark.WHOLE;
    }

    private void beginWait(JobWork job, int partition) {
        job.beginWait(partition, () -> services.timeline().onHost(Stage.WAIT, job, partition));
    }

    /** With this ruled out, a proof that does not verify is never the input's fault. */
    private static void requireInputs(Witness witness, List<Fr> inputs, int partition) {
        for (int i = 0; i < inputs.size(); i++) {
            if (!witness.value(i + 1).equals(inputs.get(i))) {
                throw new InvalidRequestException(
                        "partition %d: the vanilla proof does not open public input %d".formatted(partition, i + 1));
            }
        }
    }

    private Event verify(Command.Verify command, JobWork job) {
        PartitionWork work = job.partition(command.partition());
        try (Timeline.Open span = services.timeline().onHost(Stage.VERIFY, job, command.partition())) {
            byte[] proof = work.prove(command.quotientPass(), command.sumsPass(), blinding);
            return new Event.Verified(
                    command.job(),
                    command.partition(),
                    proof,
                    span.end(),
                    work.wrongCards(command.quotientPass(), command.sumsPass()));
        }
    }

    private Event compile(CircuitId circuit) {
        services.parameters().require(circuit);
        return new Event.Compiled(circuit, Witness.bytes(circuit.circuit()));
    }

    private Event allocate(Command.Allocate command) {
        try {
            HostMemory memory = backends.apply(command.card()).allocateHost(command.bytes());
            services.registry().addBuffer(command.buffer(), memory);
            return new Event.Allocated(command.buffer());
        } catch (RuntimeException e) {
            if (Failures.losesCard(e)) {
                services.events().accept(Failures.cardLost(command.card(), e));
            }
            throw e;
        }
    }

    private Event free(long buffer) {
        services.registry().removeBuffer(buffer).close();
        return new Event.Freed(buffer);
    }

    private Workers workers(Rank rank, JobWork job) {
        if (job.ended()) {
            throw new CancellationException();
        }
        return pool.workers(() -> rank, job::ended);
    }
}
