package cuzk4j.cuda.bases;

import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.PinnedMemory;
import cuzk4j.cuda.driver.Stream;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.params.BaseFile;
import java.lang.foreign.MemorySegment;

/** What one thread needs to bring bases from a file to the card: a small pinned buffer, and a stream of its own. */
final class FileReader implements AutoCloseable {
    private final ReaderPool readers;
    private final PinnedMemory buffer;
    private final Stream stream;

    FileReader(Card card, ReaderPool readers) {
        this.readers = readers;
        buffer = new PinnedMemory(card, readers.pieceBytes());
        try {
            stream = new Stream();
        } catch (RuntimeException e) {
            buffer.close();
            throw e;
        }
    }

    /** At most one piece of encoded points, which stay valid until the next read. */
    MemorySegment read(BaseFile file, Query query, int first, int count, CancellableRead read) {
        MemorySegment points = buffer.segment().asSlice(0, (long) count * query.pointBytes());
        readers.read(file, query, first, points, read);
        return points;
    }

    Stream stream() {
        return stream;
    }

    /** The buffer goes last, because it keeps the stream's context alive. */
    @Override
    public void close() {
        stream.close();
        buffer.close();
    }
}
