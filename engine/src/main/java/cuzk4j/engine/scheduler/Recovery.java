package cuzk4j.engine.scheduler;

import static java.util.Objects.requireNonNull;

import cuzk4j.engine.model.Failure;
import cuzk4j.engine.model.Failure.Cause;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Repeats what went wrong, and finds out why. The second attempt has a fresh witness and, if possible, another card.
 * The third also has freshly loaded parameters. If a prepared key fails all three, the plain key gets its own three
 * (see {@link Fallbacks}). After that the file's digest decides between the file and the card.
 *
 * <p>A card is charged with a fault only when it is known to be the culprit.
 */
record Recovery(
        Context context,
        WorkQueue queue,
        Statistics statistics,
        Circuits circuits,
        Residency residency,
        Fallbacks fallbacks,
        List<ScheduledCard> cards,
        Consumer<Event.CardLost> disable) {
    private static final int ATTEMPTS = 3;
    private static final int ATTEMPTS_IF_UNSATISFIED = 2;
    private static final int STRIKES = 3;
    private static final Duration STRIKE_LIFETIME = Duration.ofHours(1);

    private static final Duration STOP = Duration.ofMinutes(1);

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
            boolean again = retry(partition, keys, event.failure());
            keys.forEach(key -> suspect(key, event.failure()));
            if (again) {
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
        List<Partition> waiting = pass.waiting();
        for (Partition partition : waiting) {
            if (!partition.job.ended && !retry(partition, List.of(pass.key), failure)) {
                giveUp(partition, failure);
            }
        }
        if (!waiting.isEmpty() || failure.cause() == Cause.PARAMETERS) {
            pass.key.card.faults += failure.cause() == Cause.CARD ? 1 : 0;
            suspect(pass.key, failure);
        }
    }

    /** A load has failed, or a loaded key could not move its bases. */
    void failed(Key key, Failure failure) {
        List<QueueEntry> entries = queue.entriesFor(key.circuit, key.generation);
        if (key.state() == Key.State.READY) {
            context.warn("%s drops the key of %s: %s".formatted(key.card, key.circuit.id, failure.message()));
            key.retire();
            if (key.circuit.preloaded && entries.isEmpty()) {
                queue.add(Preload.unasked(context, key.circuit));
            }
        } else if (key.format.prepared() && failure.cause() == Cause.PARAMETERS && !entries.isEmpty()) {
            fallbacks.begin(entries.getFirst(), failure);
        } else {
            residency.fail(key, failure);
        }
    }

    /** What was hashed is the file as it is now, which the serving keys do not come from while a succession is due. */
    void diagnosed(CircuitState circuit, Event.Diagnosed event) {
        circuit.diagnosing = false;
        List<QueueEntry> entries = queue.entriesFor(circuit);
        boolean concernsAll = circuit.succession == CircuitState.Succession.NONE
                || entries.stream()
                        .anyMatch(entry -> !entry.trial && undiagnosed(entry).isPresent());
        if (concernsAll && (event.verdict() == Event.Verdict.DAMAGED || event.verdict() == Event.Verdict.UNKNOWN)) {
            circuit.retireKeys();
            circuit.compiled = false;
        }
        for (QueueEntry entry : entries) {
            if (event.verdict() != Event.Verdict.DAMAGED) {
                undiagnosed(entry).ifPresent(partition -> conclude(partition, event));
            } else if (concernsAll || entry.trial) {
                queue.fail(entry, new Failure(Cause.PARAMETERS, "the parameter file is at fault: " + event.detail()));
            }
        }
    }

    /** Ends the stops and fallbacks that are over, and frees repeated attempts from cards that can no longer take them. */
    void advance() {
        fallbacks.advance();
        for (CircuitState circuit : circuits.all()) {
            CircuitFault fault = circuit.fault;
            if (fault != null && fault.kind() == CircuitFault.Kind.STOPPED && context.elapsed(STOP, fault.since())) {
                circuit.fault = new CircuitFault(CircuitFault.Kind.JOB_FAILED, fault.failure(), fault.since());
            }
        }
        for (Job job : queue.jobs()) {
            if (job.retries > 0) {
                for (Partition partition : job.partitions) {
                    ScheduledCard card = partition.onlyCard;
                    if (card != null && (card.unresponsive || !job.servedBy(card))) {
                        partition.onlyCard = null;
                    }
                }
            }
        }
    }

    private Optional<Partition> partition(long job, int index) {
        return queue.job(job).map(found -> found.partitions.get(index));
    }

    private static Optional<Partition> undiagnosed(QueueEntry entry) {
        return entry instanceof Job job && !job.ended
                ? job.partitions.stream()
                        .filter(partition -> partition.awaitsDiagnosis)
                        .findFirst()
                : Optional.empty();
    }

    /** After a fault of the file, which may have been replaced, a new key opens it again. Otherwise the card is tested. */
    private void suspect(Key key, Failure failure) {
        if (failure.cause() == Cause.PARAMETERS) {
            key.retire();
        } else if (!key.card.disabled()) {
            context.emit(new Command.SelfTest(key.card.index));
        }
    }

    /** Records a failed attempt, and returns whether another follows. Each form of the key has its own attempts, and so have broken constraints. */
    private boolean retry(Partition partition, List<Key> keys, Failure failure) {
        Job job = partition.job;
        List<ScheduledCard> involved = keys.stream().map(key -> key.card).toList();
        boolean prepared = keys.getFirst().format.prepared();
        boolean unsatisfied = failure.cause() == Cause.INPUT;
        partition.failedAttempts.add(new Partition.Attempt(involved, prepared, failure.cause()));
        partition.reset();
        long attempts = partition.failedAttempts.stream()
                .filter(attempt ->
                        attempt.cause() == Cause.INPUT ? unsatisfied : !unsatisfied && attempt.prepared() == prepared)
                .count();
        if (attempts >= (unsatisfied ? ATTEMPTS_IF_UNSATISFIED : ATTEMPTS)) {
            if (unsatisfied || !prepared) {
                return false;
            }
            fallbacks.begin(job, failure);
        } else if (attempts == ATTEMPTS - 1 && keys.stream().anyMatch(Key::active)) {
            job.keys().forEach(Key::retire);
        }
        partition.onlyCard = leastSuspect(partition).orElse(null);
        job.retries++;
        statistics.of(job.kind).retries++;
        context.warn("job %s: making partition %d again: %s on %s"
                .formatted(job.name, partition.index, failure.message(), involved));
        return true;
    }

    /** Among equally suspect cards, one that has the key already. */
    private Optional<ScheduledCard> leastSuspect(Partition partition) {
        return cards.stream()
                .filter(partition.job::servedBy)
                .min(Comparator.<ScheduledCard>comparingLong(card -> partition.failedAttempts.stream()
                                .filter(attempt -> attempt.cards().contains(card))
                                .count())
                        .thenComparing(card -> partition.job.activeKey(card) == null));
    }

    private Failure giveUp(Partition partition, Failure failure) {
        if (failure.cause() == Cause.INPUT && partition.satisfied) {
            String detail =
                    failure.message() + ", although an earlier witness for it did: the host's memory may be faulty";
            return giveUp(partition, new Failure(Cause.INTERNAL, detail));
        }
        String culprit = switch (failure.cause()) {
            case INPUT -> "the input";
            case PARAMETERS -> "the parameter file";
            case CARD, MEMORY -> "the card";
            case HOST -> "the host";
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
        if (event.verdict() == Event.Verdict.NOT_CHECKED) {
            giveUp(partition, new Failure(Cause.HOST, "its proof does not verify, and " + event.detail()));
            return;
        }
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
            disable.accept(new Event.CardLost(
                    suspects.getFirst().index, "it made %d wrong proofs of one partition".formatted(ATTEMPTS)));
        } else if (!circuit.policy.deadline() && !partition.job.trial) {
            // The card passes its test, so the other circuits keep it. A PoSt is always worth another try.
            circuit.fault = new CircuitFault(
                    CircuitFault.Kind.STOPPED,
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
            disable.accept(
                    new Event.CardLost(card.index, "it answered wrongly in %d jobs within an hour".formatted(STRIKES)));
        }
    }

    private static String attempts(Partition partition) {
        return "partition %d failed %d times on %s"
                .formatted(partition.index, partition.failedAttempts.size(), suspects(partition));
    }

    private static List<ScheduledCard> suspects(Partition partition) {
        return partition.failedAttempts.stream()
                .flatMap(attempt -> attempt.cards().stream())
                .distinct()
                .toList();
    }
}
