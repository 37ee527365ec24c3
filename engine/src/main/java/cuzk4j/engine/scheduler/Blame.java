package cuzk4j.engine.scheduler;

import static java.util.Objects.requireNonNull;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Failure.Cause;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * Repeats what went wrong, and finds out why. The second attempt has a fresh witness and, if possible, another card.
 * The third also has freshly loaded parameters. After that the file's digest decides between the file and the card.
 */
final class Blame {
    private static final int ATTEMPTS = 3;
    private static final int ATTEMPTS_IF_UNSATISFIED = 2;
    private static final int STRIKES = 3;
    private static final Duration STRIKE_LIFETIME = Duration.ofHours(1);

    private final Context context;
    private final WorkQueue queue;
    private final History history;
    private final List<ScheduledCard> cards;
    private final BiConsumer<ScheduledCard, String> takeOut;

    Blame(
            Context context,
            WorkQueue queue,
            History history,
            List<ScheduledCard> cards,
            BiConsumer<ScheduledCard, String> takeOut) {
        this.context = context;
        this.queue = queue;
        this.history = history;
        this.cards = cards;
        this.takeOut = takeOut;
    }

    void verified(Event.Verified event) {
        partition(event.job(), event.partition()).ifPresent(partition -> {
            partition.proof = event.proof();
            partition.job.verifyNanos += event.nanos();
            event.wrongCards().stream().sorted().forEach(card -> strike(cards.get(card), partition.job));
        });
    }

    void refuted(Event.Refuted event) {
        partition(event.job(), event.partition()).ifPresent(partition -> {
            List<Key> keys = partition.passes.values().stream()
                    .map(pass -> pass.key)
                    .distinct()
                    .toList();
            keys.forEach(key -> suspect(key.card));
            if (retry(partition, keys, event.failure())) {
                return;
            }
            if (event.failure().cause() == Cause.CARD) {
                diagnose(partition);
            } else {
                giveUp(partition, event.failure());
            }
        });
    }

    void failed(Pass pass, Failure failure) {
        if (!pass.waiting().isEmpty()) {
            suspect(pass.key.card);
        }
        for (Partition partition : pass.waiting()) {
            if (!partition.job.ended && !retry(partition, List.of(pass.key), failure)) {
                giveUp(partition, failure);
            }
        }
    }

    void diagnosed(CircuitState circuit, Event.Diagnosed event) {
        circuit.diagnosing = false;
        if (event.verdict() != Event.Verdict.INTACT) {
            circuit.retireKeys();
            circuit.prepared = false;
        }
        for (Demand demand : queue.demandsFor(circuit)) {
            if (event.verdict() == Event.Verdict.DAMAGED) {
                queue.fail(demand, new Failure(Cause.PARAMETERS, "the parameter file is at fault: " + event.detail()));
            } else if (demand instanceof Job job && !job.ended) {
                job.partitions.stream()
                        .filter(partition -> partition.awaitsDiagnosis)
                        .findFirst()
                        .ifPresent(partition -> conclude(partition, event));
            }
        }
    }

    /** Frees repeated attempts from cards that can no longer take them. */
    void unbind() {
        for (Job job : queue.jobs()) {
            if (job.retries > 0) {
                for (Partition partition : job.partitions) {
                    ScheduledCard card = partition.onlyCard;
                    if (card != null
                            && (card.silent || !requireNonNull(job.circuit).servedBy(card))) {
                        partition.onlyCard = null;
                    }
                }
            }
        }
    }

    private Optional<Partition> partition(long job, int index) {
        return queue.job(job).map(found -> found.partitions.get(index));
    }

    private void suspect(ScheduledCard card) {
        card.faults++;
        if (!card.out()) {
            context.emit(new Command.Examine(card.index));
        }
    }

    /** Records a failed attempt, and returns whether another follows. */
    private boolean retry(Partition partition, List<Key> keys, Failure failure) {
        Job job = partition.job;
        partition.failedAttempts.add(keys.stream().map(key -> key.card).toList());
        partition.reset();
        int attempts = partition.failedAttempts.size();
        if (attempts >= (failure.cause() == Cause.INPUT ? ATTEMPTS_IF_UNSATISFIED : ATTEMPTS)) {
            return false;
        }
        if (attempts == ATTEMPTS - 1) {
            keys.forEach(key -> key.retiring = true);
        }
        partition.onlyCard = leastSuspect(partition).orElse(null);
        job.retries++;
        history.of(job.kind).retries++;
        context.emit(new Command.Warn("job %s: making partition %d again: %s on %s"
                .formatted(job.name, partition.index, failure.message(), partition.failedAttempts.getLast())));
        return true;
    }

    /** Among equally suspect cards, one that has the key already. */
    private Optional<ScheduledCard> leastSuspect(Partition partition) {
        CircuitState circuit = requireNonNull(partition.job.circuit);
        return cards.stream()
                .filter(circuit::servedBy)
                .min(Comparator.<ScheduledCard>comparingLong(card -> partition.failedAttempts.stream()
                                .filter(attempt -> attempt.contains(card))
                                .count())
                        .thenComparing(card -> circuit.readyKey(card) == null));
    }

    private void giveUp(Partition partition, Failure failure) {
        String culprit = switch (failure.cause()) {
            case INPUT -> "the input";
            case PARAMETERS -> "the parameter file";
            case CARD, MEMORY -> "the card";
            default -> "this program";
        };
        String message = "%s is at fault: %s: %s".formatted(culprit, attempts(partition), failure.message());
        queue.fail(partition.job, new Failure(failure.cause(), message));
    }

    private void diagnose(Partition partition) {
        partition.awaitsDiagnosis = true;
        CircuitState circuit = requireNonNull(partition.job.circuit);
        if (!circuit.diagnosing) {
            circuit.diagnosing = true;
            context.emit(new Command.Diagnose(circuit.id));
        }
    }

    private void conclude(Partition partition, Event.Diagnosed event) {
        if (event.verdict() == Event.Verdict.UNKNOWN) {
            String detail = "its proof does not verify, the card passes its own test, and " + event.detail();
            giveUp(partition, new Failure(Cause.PARAMETERS, detail));
            return;
        }
        giveUp(partition, new Failure(Cause.CARD, "its proof does not verify, and " + event.detail()));
        List<ScheduledCard> suspects = suspects(partition);
        if (suspects.size() == 1) {
            takeOut.accept(suspects.getFirst(), "it made %d wrong proofs of one partition".formatted(ATTEMPTS));
        }
    }

    /** The last card of a kind stays in, since its mistakes are caught and made good. */
    private void strike(ScheduledCard card, Job job) {
        card.strikes.put(job.id, context.now);
        card.strikes.values().removeIf(at -> context.passed(STRIKE_LIFETIME, at));
        boolean replaceable = card.kinds.stream()
                .allMatch(kind -> cards.stream().anyMatch(other -> other != card && other.serves(kind)));
        if (card.strikes.size() >= STRIKES && replaceable) {
            takeOut.accept(card, "it answered wrongly in %d jobs within an hour".formatted(STRIKES));
        }
    }

    private static String attempts(Partition partition) {
        return "partition %d failed %d times on %s"
                .formatted(partition.index, partition.failedAttempts.size(), suspects(partition));
    }

    private static List<ScheduledCard> suspects(Partition partition) {
        return partition.failedAttempts.stream()
                .flatMap(List::stream)
                .distinct()
                .toList();
    }
}
