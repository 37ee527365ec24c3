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
 * The third also has freshly loaded parameters. A prepared key that fails all three is passed over, and the plain key
 * gets its own three. After that the file's digest decides between the file and the card.
 *
 * <p>A card is charged with a fault only when it is known to be the culprit.
 */
final class Recovery {
    private static final int ATTEMPTS = 3;
    private static final int ATTEMPTS_IF_UNSATISFIED = 2;
    private static final int STRIKES = 3;
    private static final Duration STRIKE_LIFETIME = Duration.ofHours(1);

    private final Context context;
    private final WorkQueue queue;
    private final History history;
    private final List<ScheduledCard> cards;
    private final BiConsumer<ScheduledCard, String> disable;

    Recovery(
            Context context,
            WorkQueue queue,
            History history,
            List<ScheduledCard> cards,
            BiConsumer<ScheduledCard, String> disable) {
        this.context = context;
        this.queue = queue;
        this.history = history;
        this.cards = cards;
        this.disable = disable;
    }

    void verified(Event.Verified event) {
        partition(event.job(), event.partition()).ifPresent(partition -> {
            partition.proof = event.proof();
            partition.job.verifyNanos += event.nanos();
            event.wrongCards().stream().sorted().map(cards::get).forEach(card -> {
                card.faults++;
                strike(card, partition.job);
            });
        });
    }

    void verifyFailed(Event.VerifyFailed event) {
        partition(event.job(), event.partition()).ifPresent(partition -> {
            List<Key> keys = partition.passes.values().stream()
                    .map(pass -> pass.key)
                    .distinct()
                    .toList();
            if (event.failure().cause() == Cause.PARAMETERS) {
                keys.forEach(key -> key.retiring = true);
            } else {
                keys.forEach(key -> selfTest(key.card));
            }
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
        if (failure.cause() == Cause.PARAMETERS) {
            // The file may have been replaced, and a new key opens it again.
            pass.key.retiring = true;
        } else if (!pass.waiting().isEmpty()) {
            pass.key.card.faults += failure.cause() == Cause.CARD ? 1 : 0;
            selfTest(pass.key.card);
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
            circuit.refresh();
            circuit.compiled = false;
        }
        for (QueueEntry entry : queue.entriesFor(circuit)) {
            if (event.verdict() == Event.Verdict.DAMAGED) {
                queue.fail(entry, new Failure(Cause.PARAMETERS, "the parameter file is at fault: " + event.detail()));
            } else if (entry instanceof Job job && !job.ended) {
                job.partitions.stream()
                        .filter(partition -> partition.awaitsDiagnosis)
                        .findFirst()
                        .ifPresent(partition -> conclude(partition, event));
            }
        }
    }

    /** Drops the keys that came from a prepared key which is not to be used again. */
    void passedOver(CircuitState circuit) {
        circuit.keys.values().forEach(key -> key.passedOver = key.prepared);
        // A key without a plan may be about to get one from that file.
        if (circuit.keys.values().stream().anyMatch(key -> key.prepared || key.state == Key.State.PLANNING)) {
            circuit.refresh();
            circuit.outdated = !queue.hasWorkFor(circuit);
        }
    }

    /** Frees repeated attempts from cards that can no longer take them. */
    void unbind() {
        for (Job job : queue.jobs()) {
            if (job.retries > 0) {
                for (Partition partition : job.partitions) {
                    ScheduledCard card = partition.onlyCard;
                    if (card != null
                            && (card.unresponsive
                                    || !requireNonNull(job.circuit).servedBy(card))) {
                        partition.onlyCard = null;
                    }
                }
            }
        }
    }

    private Optional<Partition> partition(long job, int index) {
        return queue.job(job).map(found -> found.partitions.get(index));
    }

    private void selfTest(ScheduledCard card) {
        if (!card.disabled()) {
            context.emit(new Command.SelfTest(card.index));
        }
    }

    /** Records a failed attempt, and returns whether another follows. */
    private boolean retry(Partition partition, List<Key> keys, Failure failure) {
        Job job = partition.job;
        CircuitState circuit = requireNonNull(job.circuit);
        List<ScheduledCard> involved = keys.stream().map(key -> key.card).toList();
        partition.failedAttempts.add(involved);
        partition.reset();
        int attempts = partition.failedAttempts.size();
        if (failure.cause() == Cause.INPUT) {
            if (attempts >= ATTEMPTS_IF_UNSATISFIED) {
                return false;
            }
        } else if (keys.stream().anyMatch(key -> key.passedOver)) {
            partition.failedAttempts.clear();
        } else if (attempts >= ATTEMPTS) {
            if (keys.stream().noneMatch(key -> key.prepared)) {
                return false;
            }
            context.emit(new Command.RejectPrepared(
                    circuit.id, "failed %d times: %s".formatted(attempts, failure.message())));
            passedOver(circuit);

            partition.failedAttempts.clear();
        } else if (attempts == ATTEMPTS - 1 && keys.stream().anyMatch(key -> !key.stale)) {
            circuit.refresh();
        }
        partition.onlyCard = leastSuspect(partition).orElse(null);
        job.retries++;
        history.of(job.kind).retries++;
        context.emit(new Command.Warn("job %s: making partition %d again: %s on %s"
                .formatted(job.name, partition.index, failure.message(), involved)));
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

    private Failure giveUp(Partition partition, Failure failure) {
        String culprit = switch (failure.cause()) {
            case INPUT -> "the input";
            case PARAMETERS -> "the parameter file";
            case CARD, MEMORY -> "the card";
            default -> "this program";
        };
        String message = "%s is at fault: %s: %s".formatted(culprit, attempts(partition), failure.message());
        Failure blamed = new Failure(failure.cause(), message);
        queue.fail(partition.job, blamed);
        return blamed;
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
        Failure failure =
                giveUp(partition, new Failure(Cause.CARD, "its proof does not verify, and " + event.detail()));
        List<ScheduledCard> suspects = suspects(partition);
        suspects.forEach(card -> card.faults++);
        CircuitState circuit = requireNonNull(partition.job.circuit);
        if (suspects.size() == 1 && replaceable(suspects.getFirst())) {
            disable.accept(suspects.getFirst(), "it made %d wrong proofs of one partition".formatted(ATTEMPTS));
        } else if (!circuit.policy.deadline()) {
            // The card passes its test, so the other circuits keep it. A PoSt is always worth another try.
            circuit.stop = new CircuitState.Refusal(
                    new Failure(Cause.CARD, circuit.id + " is stopped for a minute, since " + failure.message()),
                    context.now);
        }
    }

    private boolean replaceable(ScheduledCard card) {
        return card.kinds.stream()
                .allMatch(
                        kind -> cards.stream().anyMatch(other -> other != card && other.tested && other.serves(kind)));
    }

    /** The last card of a kind stays in, since its mistakes are caught and made good. */
    private void strike(ScheduledCard card, Job job) {
        card.strikes.put(job.id, context.now);
        card.strikes.values().removeIf(at -> context.elapsed(STRIKE_LIFETIME, at));
        if (card.strikes.size() >= STRIKES && replaceable(card)) {
            disable.accept(card, "it answered wrongly in %d jobs within an hour".formatted(STRIKES));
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
