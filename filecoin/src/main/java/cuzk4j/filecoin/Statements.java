package cuzk4j.filecoin;

import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.model.ProofRequest;
import cuzk4j.filecoin.model.ProofScheme;
import cuzk4j.filecoin.model.Statement;
import cuzk4j.filecoin.porep.PorepScheme;
import cuzk4j.filecoin.post.WindowPostScheme;
import cuzk4j.filecoin.post.WinningPostScheme;
import cuzk4j.filecoin.snap.SnapScheme;
import cuzk4j.filecoin.vanilla.InvalidRequestException;
import cuzk4j.math.Workers;

/** The way from a request to what has to be proved. */
public final class Statements {
    private Statements() {}

    /** Decodes on this thread. */
    public static Statement decode(ProofRequest request) {
        return decode(request, Workers.SERIAL);
    }

    /**
     * Checks the request's shape and the range of every value. Fields that the kind does not use are ignored.
     *
     * @throws InvalidRequestException naming the place
     */
    public static Statement decode(ProofRequest request, Workers workers) {
        return scheme(request.kind()).decode(request, workers);
    }

    static ProofScheme scheme(ProofKind kind) {
        return switch (kind) {
            case POREP -> new PorepScheme();
            case SNAP -> new SnapScheme();
            case WINDOW_POST -> new WindowPostScheme();
            case WINNING_POST -> new WinningPostScheme();
        };
    }
}
