package cuzk4j.cli.commands;

import cuzk4j.engine.model.EngineConfig;
import cuzk4j.engine.model.Setting;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.model.SectorSize;
import cuzk4j.groth16.Trapdoor;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import cuzk4j.groth16.backend.Lane;
import cuzk4j.groth16.params.SeededSrs;
import cuzk4j.r1cs.Witness;
import cuzk4j.support.Units;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Chooses the demo's circuit. Seeded parameters have no file, so the host must hold all that the card does not. */
final class DemoSize {
    private static final List<SectorSize> SIZES = List.of(SectorSize.GIB_32, SectorSize.MIB_512, SectorSize.KIB_2);
    private static final Pattern AVAILABLE = Pattern.compile("MemAvailable: +(\\d+) kB");

    private DemoSize() {}

    /** Says why each larger one is passed over. The demo takes no memory that sealing is using. */
    static Optional<CircuitId> largest(Backend card, EngineConfig config, long availableBytes, PrintWriter err) {
        long room = Math.min(config.workingBytes(), availableBytes - config.reservedBytes());
        SeededSrs source = new SeededSrs(Trapdoor.fromSeed(0), config.get(Setting.USE_PREPARED));
        for (SectorSize size : SIZES) {
            CircuitId id = new CircuitId(ProofKind.POREP, size);
            try {
                long needed = card.plan(id.circuit(), source, Lane.BULK).hostBytes()
                        + id.partitions() * Witness.bytes(id.circuit());
                if (needed <= room) {
                    return Optional.of(id);
                }
                err.printf(
                        "not %s: from a seed it needs %s of the host's memory, and %s is free. From files it needs less.%n",
                        id, Units.bytes(needed), Units.bytes(Math.max(0, room)));
            } catch (InsufficientMemoryException e) {
                err.println("not " + id + ": " + e.getMessage());
            }
        }
        return Optional.empty();
    }

    /** The JVM's own figure leaves out the page cache, which is as good as free. */
    static long availableMemory() throws IOException {
        Matcher line = AVAILABLE.matcher(Files.readString(Path.of("/proc/meminfo")));
        return line.find() ? Long.parseLong(line.group(1)) << 10 : Long.MAX_VALUE;
    }
}
