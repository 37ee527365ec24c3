package cuzk4j.cli.steer;

import cuzk.v1.GPUStatus;
import cuzk.v1.GetStatusResponse;
import cuzk.v1.QueueStatus;
import cuzk.v1.SRSStatus;
import cuzk4j.command.terminal.Table;
import cuzk4j.command.terminal.Units;
import cuzk4j.protocol.Address;

/** The little that cuzk's own {@code GetStatus} tells, for a daemon that has nothing else. */
final class OlderStatusText {
    private OlderStatusText() {}

    static String of(Address address, GetStatusResponse status) {
        Table summary = new Table()
                .row("daemon", address + ", up " + Units.clock((double) status.getUptimeSeconds()))
                .row("version", "older than this command (cuzk, or cuzk4j 0.1.0); status --metrics shows more of it")
                .row(
                        "jobs",
                        "%d completed, %d failed"
                                .formatted(status.getTotalProofsCompleted(), status.getTotalProofsFailed()))
                .row(
                        "memory",
                        "%s pinned, of a budget of %s"
                                .formatted(
                                        Units.bytes(status.getPinnedMemoryBytes()),
                                        Units.bytes(status.getPinnedMemoryLimitBytes())));
        Table cards = new Table().row("CARD", "NAME", "FREE", "TOTAL", "NOW");
        for (GPUStatus card : status.getGpusList()) {
            cards.row(
                    card.getOrdinal(),
                    card.getName(),
                    Units.bytes(card.getVramFreeBytes()),
                    Units.bytes(card.getVramTotalBytes()),
                    card.getCurrentJobId().isEmpty()
                            ? "idle"
                            : card.getCurrentProofKind() + " " + card.getCurrentJobId());
        }
        Table queues = new Table().row("KIND", "WAITING", "RUNNING");
        for (QueueStatus queue : status.getQueuesList()) {
            queues.row(queue.getProofKind(), queue.getPending(), queue.getInProgress());
        }
        Table keys = new Table().row("PARAMETERS", "STATE", "SIZE", "JOBS");
        for (SRSStatus key : status.getLoadedSrsList()) {
            keys.row(
                    key.getCircuitId(),
                    key.getTier() == SRSStatus.Tier.HOT ? "loaded" : "loading",
                    Units.bytes(key.getSizeBytes()),
                    key.getRefCount());
        }
        return summary + "\n" + cards + "\n" + queues + "\n" + keys;
    }
}
