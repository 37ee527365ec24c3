package cuzk4j.filecoin.model;

import java.util.Arrays;

/** Filecoin's sector sizes. Registered proofs are numbered in families of five, in this order. */
public enum SectorSize {
    KIB_2(6, "2k", "2KiB"),
    MIB_8(18, "8m", "8MiB"),
    MIB_512(24, "512m", "512MiB"),
    GIB_32(30, "32g", "32GiB"),
    GIB_64(31, "64g", "64GiB");

    private final int logNodes;
    private final String id;
    private final String displayName;

    SectorSize(int logNodes, String id, String displayName) {
        this.logNodes = logNodes;
        this.id = id;
        this.displayName = displayName;
    }

    /** The size with this {@link #id()}; an {@link IllegalArgumentException} lists the choices. */
    public static SectorSize parse(String id) {
        return Arrays.stream(values())
                .filter(size -> size.id.equals(id))
                .findAny()
                .orElseThrow(() -> new IllegalArgumentException(
                        "unknown sector size '" + id + "': expected 2k, 8m, 512m, 32g or 64g"));
    }

    /** A node is 32 bytes. */
    public int logNodes() {
        return logNodes;
    }

    public long bytes() {
        return 32L << logNodes;
    }

    /** The name in circuit ids. */
    public String id() {
        return id;
    }

    /** The name in messages, and inside the names of registered proofs. */
    public String displayName() {
        return displayName;
    }
}
