package cuzk4j.command.session;

import cuzk.v1.SubmitProofRequest;
import cuzk4j.command.terminal.CommandFailure;
import cuzk4j.filecoin.Samples;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.model.SampleOptions;
import cuzk4j.math.Workers;
import cuzk4j.server.wire.Messages;

/** Sample sectors as messages for a daemon. */
public final class SampleRequests {
    public static final long MINER = 1000;

    private SampleRequests() {}

    /**
     * Sample {@code number} of a circuit, with at most {@code sectors} sectors. No two numbers share a sector.
     *
     * @param filled as in {@link SampleOptions}
     */
    public static SubmitProofRequest numbered(CircuitId id, int sectors, int number, int filled) {
        int count = Math.min(sectors, id.sectors());
        return of(
                id.kind(),
                id.defaultRegisteredProof(),
                new SampleOptions(count, MINER, 1 + (long) number * count, number, filled));
    }

    public static SubmitProofRequest of(ProofKind kind, long registeredProof, SampleOptions options) {
        try {
            return Messages.toMessage(Samples.request(kind, registeredProof, options, Workers.common()));
        } catch (IllegalArgumentException e) {
            throw new CommandFailure(String.valueOf(e.getMessage()), e);
        }
    }
}
