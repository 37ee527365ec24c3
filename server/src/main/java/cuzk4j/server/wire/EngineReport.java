package cuzk4j.server.wire;

import static cuzk4j.server.wire.Messages.seconds;

import cuzk.control.v1.CardReport;
import cuzk.control.v1.CircuitReport;
import cuzk.control.v1.DaemonStatus;
import cuzk.control.v1.KindReport;
import cuzk.control.v1.MemoryReport;
import cuzk4j.engine.history.JobHistory;
import cuzk4j.engine.model.Pause;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.groth16.KeyFormat;
import cuzk4j.groth16.backend.BackendInfo;
import cuzk4j.groth16.prepare.Payoff;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** The engine's part of the control service's status. */
public final class EngineReport {
    private static final Map<CircuitId, Payoff> PAYOFFS = new ConcurrentHashMap<>();

    private EngineReport() {}

    public static DaemonStatus.Builder of(Snapshot now, JobHistory history) {
        DaemonStatus.Builder status = DaemonStatus.newBuilder()
                .setPhase(DaemonStatus.Phase.valueOf(now.phase().name()))
                .setHealth(DaemonStatus.Health.valueOf("HEALTH_" + now.health().state()))
                .setProblem(now.health().reason())
                .setUptimeSeconds(seconds(now.uptime()))
                .setPaused(now.pause().holdsSealing())
                .setCardsReleased(now.pause() == Pause.RELEASED)
                .setMemory(memory(now.memory()))
                .setSectorsPerDay((double) now.sealed().sectors())
                .setSectorsCountedSeconds(seconds(now.sealed().within()));
        now.cards().forEach(card -> status.addCards(card(card)));
        for (CircuitId id : CircuitId.all()) {
            LoadedCircuit circuit = LoadedCircuit.of(now, id);
            if (!circuit.keys().isEmpty()
                    || now.unavailable().containsKey(id)
                    || now.passedOver().containsKey(id)) {
                status.addCircuits(circuit(now, circuit));
            }
        }
        for (ProofKind kind : ProofKind.values()) {
            status.addKinds(kind(kind, Objects.requireNonNull(now.kinds().get(kind))));
        }
        now.health()
                .capabilities()
                .forEach(each -> status.addCapabilitiesBuilder()
                        .setCircuit(each.circuit().toString())
                        .setKind(Messages.onWire(each.circuit().kind()))
                        .setSectorSize(each.circuit().size().bytes())
                        .setReady(each.ready())
                        .setReason(each.reason()));
        now.problems()
                .forEach(problem -> status.addProblemsBuilder()
                        .setCritical(problem.critical())
                        .setTitle(problem.title())
                        .setReason(problem.reason())
                        .setRemedy(problem.remedy())
                        .setSince(Objects.requireNonNull(problem.since()).getEpochSecond())
                        .setMinerId(problem.miner())
                        .addAllDamagedSectors(problem.damagedSectors())
                        .setCircuit(Objects.toString(problem.circuit(), "")));
        history.failures().forEach(job -> status.addFailures(JobReports.ended(job)));
        return status;
    }

    private static MemoryReport memory(Snapshot.Memory memory) {
        return MemoryReport.newBuilder()
                .setBudgetBytes(memory.budgetBytes())
                .setBudgetOrigin(memory.budgetSource())
                .setUsedBytes(memory.usedBytes())
                .setReservedBytes(memory.reservedBytes())
                .setQueueBytes(memory.queuedBytes())
                .setWitnessBytes(memory.witnessBytes())
                .setParameterBytes(memory.parameterBytes())
                .build();
    }

    private static CardReport card(Snapshot.CardStatus card) {
        CardReport.Builder report = CardReport.newBuilder()
                .setIndex(card.index())
                .setLabel(card.id().label())
                .setPciAddress(card.id().pciAddress())
                .setUuid(card.id().uuid())
                .setState(CardReport.State.valueOf(card.state().name()))
                .setProblem(Objects.toString(card.problem(), ""))
                .setWaitingForMemory(Objects.toString(card.shortage(), ""))
                .addAllKinds(
                        card.kinds().stream().sorted().map(Messages::onWire).toList())
                .setFaults(card.faults());
        card.stageNanos().forEach((stage, nanos) -> report.putStageSeconds(stage, nanos / 1e9));
        BackendInfo device = card.device();
        if (device != null) {
            report.setOrdinal(device.ordinal())
                    .setName(device.name())
                    .setBackend(device.kind())
                    .setTotalBytes(device.totalBytes())
                    .setFreeBytes(device.freeBytes())
                    .setOursBytes(device.reservedBytes())
                    .setBusySeconds(device.busyNanos() / 1e9);
        }
        Snapshot.Current current = card.current();
        if (current != null) {
            report.setCurrentJobId(current.jobId()).setCurrentKind(Messages.onWire(current.kind()));
        }
        return report.build();
    }

    private static CircuitReport circuit(Snapshot now, LoadedCircuit circuit) {
        CircuitId id = circuit.id();
        CircuitReport.Builder report = CircuitReport.newBuilder()
                .setId(id.toString())
                .setJobs(circuit.jobs())
                .setUnavailable(now.unavailable().getOrDefault(id, ""))
                .setPreparedProblem(now.passedOver().getOrDefault(id, ""));
        for (Snapshot.KeyStatus key : circuit.keys()) {
            report.addPlacementsBuilder()
                    .setCard(key.card())
                    .setLoaded(key.loaded())
                    .setProgress(key.progress())
                    .setPrepared(key.prepared())
                    .setFormat(key.format().version())
                    .setCardBytes(key.footprint().deviceBytes())
                    .setHostBytes(key.footprint().hostBytes())
                    .setFileBytes(key.footprint().fileBytes());
        }
        // A circuit that is loaded has been compiled, so the estimate is quick.
        circuit.keys().stream()
                .filter(key -> key.loaded() && key.format() != KeyFormat.NEWEST)
                .findFirst()
                .ifPresent(key -> {
                    Payoff payoff = PAYOFFS.computeIfAbsent(id, _ -> Payoff.of(id.circuit()));
                    if (key.prepared()) {
                        report.setNewestFormatSaving(payoff.savingOver(key.format()));
                    } else if (payoff.pays()) {
                        report.setPreparedSaving(1 - payoff.timeRatio());
                    }
                });
        return report.build();
    }

    private static KindReport kind(ProofKind kind, Snapshot.Counts counts) {
        return KindReport.newBuilder()
                .setKind(Messages.onWire(kind))
                .setWaiting(counts.pending())
                .setRunning(counts.running())
                .setCompleted(counts.completed())
                .setFailed(counts.failed())
                .setCancelled(counts.cancelled())
                .setRefused(counts.refused())
                .setJoined(counts.joined())
                .setRetries(counts.retries())
                .build();
    }
}
