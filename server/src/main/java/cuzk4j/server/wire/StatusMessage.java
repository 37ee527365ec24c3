package cuzk4j.server.wire;

import cuzk.v1.GPUStatus;
import cuzk.v1.GetStatusResponse;
import cuzk.v1.QueueStatus;
import cuzk.v1.SRSStatus;
import cuzk4j.engine.model.Snapshot;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.groth16.backend.BackendInfo;
import java.util.Objects;

/** The answer to {@code GetStatus}. */
public final class StatusMessage {
    private StatusMessage() {}

    public static GetStatusResponse.Builder of(Snapshot snapshot) {
        GetStatusResponse.Builder status = GetStatusResponse.newBuilder()
                .setUptimeSeconds(snapshot.uptime().toSeconds())
                .setPinnedMemoryBytes(snapshot.memory().pinnedBytes())
                .setPinnedMemoryLimitBytes(snapshot.memory().budgetBytes());
        snapshot.cards().forEach(card -> status.addGpus(card(card)));
        LoadedCircuit.all(snapshot).forEach(circuit -> status.addLoadedSrs(parameters(circuit)));
        for (ProofKind kind : ProofKind.values()) {
            Snapshot.Counts counts = Objects.requireNonNull(snapshot.kinds().get(kind));
            status.addQueues(QueueStatus.newBuilder()
                            .setProofKind(kind.cuzkName())
                            .setPending(counts.pending())
                            .setInProgress(counts.running()))
                    .setTotalProofsCompleted(status.getTotalProofsCompleted() + counts.completed())
                    .setTotalProofsFailed(status.getTotalProofsFailed() + counts.failed());
        }
        return status;
    }

    /** The message has no field for a card's health, so its name says when it is not at work. */
    private static GPUStatus card(Snapshot.CardStatus card) {
        GPUStatus.Builder status = GPUStatus.newBuilder()
                .setOrdinal(card.index())
                .setName(card.id().toString());
        BackendInfo device = card.device();
        if (device != null) {
            status.setOrdinal(device.ordinal())
                    .setName(device.name())
                    .setVramTotalBytes(device.totalBytes())
                    .setVramFreeBytes(device.freeBytes());
        }
        if (card.state() == Snapshot.CardState.OUT) {
            status.setName(status.getName() + " (out of service: " + card.problem() + ")");
        } else if (card.state() == Snapshot.CardState.STARTING) {
            status.setName(status.getName() + " (starting)");
        }
        Snapshot.Current current = card.current();
        if (current != null) {
            status.setCurrentJobId(current.jobId())
                    .setCurrentProofKind(current.kind().cuzkName());
        }
        return status.build();
    }

    private static SRSStatus parameters(LoadedCircuit circuit) {
        return SRSStatus.newBuilder()
                .setCircuitId(circuit.id().toString())
                .setTier(
                        circuit.keys().stream().anyMatch(Snapshot.KeyStatus::loaded)
                                ? SRSStatus.Tier.HOT
                                : SRSStatus.Tier.WARM)
                .setSizeBytes(circuit.bytes())
                .setRefCount(circuit.jobs())
                .build();
    }
}
