package cuzk4j.cuda.bases;

import static java.util.Objects.requireNonNull;

import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.CudaEvent;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.driver.Stream;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.params.BaseFile;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * One chunk of bases on its way to the card. What is in the pinned cache goes by the copy stream, and the rest by the
 * {@link ReaderPool}'s threads.
 */
public final class Transfer implements AutoCloseable {
    private final Card card;
    private final Query query;
    private final int first;
    private final Region to;
    private final CancellableRead reading;

    /** Passes when the last use of the chunk's buffer is over. */
    private final CudaEvent bufferFree = new CudaEvent();

    private final CudaEvent copied = new CudaEvent();

    Transfer(Card card, Query query, List<Bases.Part> parts, Bases.Origin origin, Region to) {
        this.card = card;
        this.query = query;
        this.to = to;
        first = parts.getFirst().first();
        card.compute().record(bufferFree);
        card.copy().waitFor(bufferFree);
        List<Bases.Part> pieces = new ArrayList<>();
        for (Bases.Part part : parts) {
            if (!origin.copies().upload(part.slab(), part.first(), part.count(), region(part))) {
                addPieces(part, origin.readers().piecePoints(query), pieces);
            }
        }
        card.copy().record(copied);
        reading = new CancellableRead(pieces.size());
        for (Bases.Part piece : pieces) {
            BaseFile file = requireNonNull(origin.file());
            origin.readers().request(reader -> reading.run(() -> bring(file, piece, reader)));
        }
    }

    /** Whether all that comes from the file has arrived, after waiting at most so long. Throws if the file failed. */
    public boolean awaitFile(Duration timeout) {
        return reading.await(timeout);
    }

    /** Makes the proof's later work wait for what comes from host memory. */
    public void awaitCopies() {
        card.compute().waitFor(copied);
    }

    /** Stops the reading, without waiting for the disk. Copies that are queued still run. */
    @Override
    public void close() {
        reading.cancel();
        bufferFree.close();
        copied.close();
    }

    private static void addPieces(Bases.Part part, int each, List<Bases.Part> pieces) {
        for (int done = 0; done < part.count(); done += each) {
            pieces.add(new Bases.Part(part.slab(), part.first() + done, Math.min(each, part.count() - done)));
        }
    }

    private void bring(BaseFile file, Bases.Part piece, FileReader reader) {
        MemorySegment points = reader.read(file, query, piece.first(), piece.count(), reading);
        reading.commit(() -> {
            Stream stream = reader.stream();
            stream.waitFor(bufferFree);
            stream.upload(points, region(piece));
            stream.synchronize();
        });
    }

    private Region region(Bases.Part part) {
        return to.from((long) (part.first() - first) * query.pointBytes());
    }
}
