package cuzk4j.filecoin.model;

import java.util.Arrays;

/** The four proofs that Curio asks for. */
public enum ProofKind {
    POREP("porep", "porep-c2", "PoRep"),
    SNAP("snap", "snap-update", "SnapDeals"),
    WINDOW_POST("wpost", "window-post", "WindowPoSt"),
    WINNING_POST("winning", "winning-post", "WinningPoSt");

    private final String id;
    private final String cuzkName;
    private final String displayName;

    ProofKind(String id, String cuzkName, String displayName) {
        this.id = id;
        this.cuzkName = cuzkName;
        this.displayName = displayName;
    }

    /** The kind with this {@link #id()}; an {@link IllegalArgumentException} lists the choices. */
    public static ProofKind parse(String id) {
        return Arrays.stream(values())
                .filter(kind -> kind.id.equals(id))
                .findAny()
                .orElseThrow(() -> new IllegalArgumentException(
                        "unknown proof kind '" + id + "': expected porep, snap, wpost or winning"));
    }

    /** The name in circuit ids and on the command line. */
    public String id() {
        return id;
    }

    /** The name in cuzk's status and metrics. */
    public String cuzkName() {
        return cuzkName;
    }

    /** The name in messages. */
    public String displayName() {
        return displayName;
    }
}
