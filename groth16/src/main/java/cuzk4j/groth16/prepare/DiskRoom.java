package cuzk4j.groth16.prepare;

import cuzk4j.groth16.ParameterException;
import cuzk4j.groth16.params.PreparedFile;
import cuzk4j.r1cs.Circuit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.ToLongFunction;

/** The disk space that a derivation needs, and whether there is that much. */
final class DiskRoom {
    /** A unit's input is deleted only once its result is on the disk, and by then the next unit may be writing. */
    private static final int SPARE_TILES = 2;

    private final long result;
    private final long vector;
    private final long work;
    private final Path resultFolder;
    private final Path workParent;
    private final ToLongFunction<Path> freeBytes;

    /** Both folders must exist. */
    DiskRoom(Circuit circuit, Path resultFolder, Path workParent, ToLongFunction<Path> freeBytes) {
        int log = circuit.logDomain();
        this.result = PreparedFile.bytes(circuit);
        this.vector = Points.bytes((1L << log) + ((long) SPARE_TILES << Tile.logPoints(log)));
        long besideVector = Points.bytes(Math.max(circuit.rows(), circuit.variables()));
        long firstProduct = Points.bytes(circuit.rows() + new ProductUnits(circuit).mostPoints());
        this.work = Math.max(vector + besideVector, firstProduct);
        this.resultFolder = resultFolder;
        this.workParent = workParent;
        this.freeBytes = freeBytes;
    }

    static long freeBytes(Path folder) {
        try {
            return Files.getFileStore(folder).getUsableSpace();
        } catch (IOException e) {
            throw ParameterException.of("read", folder, e);
        }
    }

    /** On one disk, in bytes. */
    long least() {
        return Math.max(result, work);
    }

    /** The same for a derivation that keeps G. */
    long fastest() {
        return Math.max(result + vector, work);
    }

    /** Whether G can stay in the result while L′ is derived. If not, it is derived twice. */
    boolean holdsG() {
        return !isOneDisk() || freeBytes.applyAsLong(resultFolder) >= fastest();
    }

    /** Fails unless the disks have room, counting what an earlier run holds on them. */
    void require(boolean keepsG, long draftBytes, long workBytes) {
        if (isOneDisk()) {
            long most = keepsG ? fastest() : least();
            require(resultFolder, most - draftBytes - workBytes, "the prepared key and its work files");
        } else {
            require(resultFolder, result - draftBytes, "the prepared key");
            require(workParent, work - workBytes, "the work files");
        }
    }

    private void require(Path folder, long bytes, String what) {
        long free = freeBytes.applyAsLong(folder);
        if (free < bytes) {
            throw new ParameterException("the folder has %s MiB free, but %s would take %s MiB (%s)"
                    .formatted(free >> 20, what, Math.ceilDiv(bytes, 1 << 20), folder));
        }
    }

    private boolean isOneDisk() {
        return device(resultFolder).equals(device(workParent));
    }

    /** Two mounts of one disk are different file stores, but the same device. */
    private static Object device(Path folder) {
        try {
            return Files.getAttribute(folder, "unix:dev");
        } catch (IOException e) {
            throw ParameterException.of("read", folder, e);
        }
    }
}
