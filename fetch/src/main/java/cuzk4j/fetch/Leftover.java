package cuzk4j.fetch;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import cuzk4j.filecoin.params.ParameterStore;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What another downloader has left of a file. It is only read, so nothing is lost if it turns out to be wrong.
 *
 * @param held the offsets at which it has the file's bytes
 */
record Leftover(Path path, RangeSet<Long> held) {
    /** Stands for none. */
    static final Leftover NOTHING = new Leftover(Path.of(""), ImmutableRangeSet.of());

    /**
     * The one with most bytes from {@code from} on, if that is at least {@code leastBytes}. A small one is not worth the
     * risk that it is a saved error page, which would cost the whole download.
     *
     * @param unwanted files that are known to be damaged
     */
    static Leftover best(PublishedFile file, List<Path> directories, List<Path> unwanted, long from, long leastBytes) {
        // Lotus and aria2c write under the final name, and curl and wget under the content id unless told.
        List<String> names = List.of(
                file.name(), file.name() + ParameterStore.PART, file.entry().cid());
        Range<Long> wanted = Range.closedOpen(Math.min(from, file.bytes()), file.bytes());
        return directories.stream()
                .flatMap(directory -> names.stream().map(directory::resolve))
                .filter(path -> Files.isRegularFile(path) && Files.isReadable(path) && !unwanted.contains(path))
                .flatMap(path -> read(path, file).stream())
                .map(leftover -> new Leftover(leftover.path, leftover.held.subRangeSet(wanted)))
                .filter(leftover -> leftover.bytes() >= leastBytes)
                .max(Comparator.comparingLong(Leftover::bytes))
                .orElse(NOTHING);
    }

    long bytes() {
        return held.asRanges().stream()
                .mapToLong(range -> range.upperEndpoint() - range.lowerEndpoint())
                .sum();
    }

    /** The next offset after {@code position} at which held bytes begin or end, or else {@code limit}. */
    long nextEdge(long position, long limit) {
        return held.subRangeSet(Range.closedOpen(position, limit)).asRanges().stream()
                .limit(1)
                .flatMap(range -> Stream.of(range.lowerEndpoint(), range.upperEndpoint()))
                .filter(edge -> edge > position)
                .findFirst()
                .orElse(limit);
    }

    private static Optional<Leftover> read(Path path, PublishedFile file) {
        try {
            Range<Long> present = Range.closedOpen(0L, Files.size(path));
            Path notes = ParameterStore.downloadMark(path);
            RangeSet<Long> held = Files.exists(notes) ? finishedPieces(notes, file) : ImmutableRangeSet.of(present);
            return Optional.of(new Leftover(path, ImmutableRangeSet.copyOf(held.subRangeSet(present))));
        } catch (IOException _) {
            // What we cannot read is downloaded.
            return Optional.empty();
        }
    }

    /** Reads aria2's control file, as its technical notes describe version 1. */
    private static RangeSet<Long> finishedPieces(Path notes, PublishedFile file) throws IOException {
        RangeSet<Long> held = TreeRangeSet.create();
        try (DataInputStream in = new DataInputStream(Files.newInputStream(notes))) {
            if (in.readShort() != 1) {
                return held;
            }
            in.skipNBytes(Integer.BYTES); // Flags.
            in.skipNBytes(in.readInt()); // A torrent's hash.
            long pieceBytes = in.readInt();
            long fileBytes = in.readLong();
            in.skipNBytes(Long.BYTES); // The bytes uploaded.
            byte[] bits = in.readNBytes(Math.max(0, in.readInt()));
            if (pieceBytes > 0 && file.mayHaveLength(fileBytes)) {
                for (int piece = 0; piece < bits.length * Byte.SIZE; piece++) {
                    if ((bits[piece / Byte.SIZE] & (0x80 >> (piece % Byte.SIZE))) != 0) {
                        held.add(Range.closedOpen(piece * pieceBytes, (piece + 1) * pieceBytes));
                    }
                }
            }
        }
        return held;
    }
}
