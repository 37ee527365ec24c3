package cuzk4j.engine.card;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import cuzk4j.engine.model.Span.Stage;
import cuzk4j.engine.runtime.JobWork;
import cuzk4j.engine.runtime.KeyVerifier;
import cuzk4j.engine.runtime.PartitionWork;
import cuzk4j.engine.runtime.Services;
import cuzk4j.engine.runtime.Timeline;
import cuzk4j.engine.scheduler.Command;
import cuzk4j.engine.scheduler.Event;
import cuzk4j.groth16.WitnessSums;
import cuzk4j.groth16.backend.DeviceException;
import cuzk4j.groth16.backend.ProvingKey;
import cuzk4j.groth16.backend.Task;
import cuzk4j.groth16.backend.UnsatisfiedException;
import cuzk4j.math.curve.G1;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Evaluator;
import cuzk4j.r1cs.Instance;
import cuzk4j.r1cs.Witness;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A quotient or sums task on a card. It leaves its result unread, for the host's threads to finish. */
final class CardPass implements CardWork {
    record Member(JobWork job, int partition, Witness witness) {
        PartitionWork work() {
            return job.partition(partition);
        }
    }

    final long id;

    private final Command.Run command;
    private final CardKey key;
    private final List<Member> members;
    private final Services services;
    private final List<Timeline.Open> spans = new ArrayList<>();
    private @Nullable Task<?> task;
    private Runnable publish = () -> {};

    CardPass(Command.Run command, CardKey key, List<Member> members, Services services) {
        this.id = command.pass();
        this.command = command;
        this.key = key;
        this.members = members;
        this.services = services;
    }

    @Override
    public boolean takesLane() {
        return true;
    }

    @Override
    public void begin() {
        for (Member member : members) {
            member.job.endWait(member.partition);
            spans.add(services.timeline()
                    .onCard(command.stage(), member.job, member.partition, command.card(), members.size()));
        }
        ProvingKey provingKey = key.provingKey();
        if (command.stage() == Stage.QUOTIENT) {
            Task<G1> quotient = provingKey.quotient(members.getFirst().witness);
            task = quotient;
            PartitionWork work = members.getFirst().work();
            publish = () -> work.quotients.put(id, result(quotient::result));
            KeyVerifier verifier = key.verifier();
            services.pool().execute(command.rank(), () -> work.inputSums(verifier));
        } else {
            Task<List<WitnessSums>> sums =
                    provingKey.sums(members.stream().map(Member::witness).toList());
            task = sums;
            publish = () -> publishSums(sums);
        }
    }

    @Override
    public boolean step() {
        return requireNonNull(task).step();
    }

    @Override
    public boolean waitsForDisk() {
        return requireNonNull(task).waitsForDisk();
    }

    @Override
    public CardKey key() {
        return key;
    }

    @Override
    public void finish() {
        Map<String, Long> stageNanos = Map.copyOf(requireNonNull(task).stageNanos());
        close(stageNanos);
        publish.run();
        key.reportMoves();
        services.events().accept(new Event.PassEnded(id, stageNanos));
    }

    @Override
    public Event fail(Throwable cause) {
        close(Map.of());
        Throwable confirmed = cause instanceof UnsatisfiedException broken ? confirm(broken) : cause;
        return new Event.PassFailed(id, key.failureOf(confirmed));
    }

    /** A broken row is the input's fault only if the host finds one too. It evaluates just the instance around that row. */
    private RuntimeException confirm(UnsatisfiedException broken) {
        Witness witness = members.getFirst().witness;
        Circuit circuit = witness.circuit();
        for (Instance instance : circuit.instances()) {
            int row = broken.row() - instance.firstRow();
            if (row >= 0 && row < circuit.templates().get(instance.template()).rows()) {
                OptionalInt found = new Evaluator(witness).firstUnsatisfied(instance);
                if (found.isPresent()) {
                    return new UnsatisfiedException(found.getAsInt());
                }
            }
        }
        return new DeviceException(
                "the card found constraint %d broken, but on the host it holds".formatted(broken.row()), false);
    }

    private void close(Map<String, Long> stageNanos) {
        spans.forEach(span -> span.end(stageNanos));
        Task<?> open = task;
        task = null;
        if (open != null) {
            open.close();
        }
    }

    /** They are finished once, by whichever member is verified first. */
    private void publishSums(Task<List<WitnessSums>> sums) {
        var shared = Suppliers.memoize(sums::result);
        for (int i = 0; i < members.size(); i++) {
            int index = i;
            members.get(i).work().sums.put(id, result(() -> shared.get().get(index)));
        }
    }

    private <T> PartitionWork.Result<T> result(Supplier<T> value) {
        return new PartitionWork.Result<>(command.card(), key.source(), key.verifier(), value);
    }
}
