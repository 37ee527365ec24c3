package cuzk4j.fetch;

import cuzk4j.command.terminal.Progress;
import cuzk4j.support.Units;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.time.Duration;
import java.util.Optional;

/** The last resort, for a gateway that ignores ranges: reads the file from its start, and skips what we have. */
record SingleStream(PublishedFile file, Gateway gateway, FetchPace pace, Complaints complaints) {
    /** Returns also when it gives up. */
    void appendTo(FileChannel out, Progress progress) throws IOException, InterruptedException {
        for (int fruitless = 1; ; fruitless++) {
            long before = out.size();
            try {
                read(out, progress);
                return;
            } catch (UncheckedIOException diskFailure) {
                throw diskFailure.getCause();
            } catch (IOException e) {
                complaints.add(gateway, e);
                fruitless = out.size() > before ? 1 : fruitless;
                // Each attempt reads the file's beginning again, so there are only few.
                Optional<Duration> rest = pace.restAfter(fruitless, false, e);
                if (rest.isEmpty()) {
                    return;
                }
                Thread.sleep(rest.get());
            }
        }
    }

    /** Only whole pieces are kept, since an error page that states no length looks like a file that ends early. */
    private void read(FileChannel out, Progress progress) throws IOException {
        long have = out.size();
        try (Gateway.Reply reply = gateway.open(file, 0, file.bytes() + file.tailBytes())) {
            for (long position = 0; position < reply.fileBytes(); ) {
                int wanted = (int) Math.min(pace.pieceBytes(), (position < have ? have : reply.fileBytes()) - position);
                byte[] piece = reply.body().readNBytes(wanted);
                if (piece.length < wanted) {
                    throw new EOFException("its answer ends early");
                }
                if (position >= have) {
                    write(out, piece);
                }
                position += wanted;
                String state = "%s of %s, from the start, since the gateway cannot resume"
                        .formatted(Units.bytes(position), Units.bytes(file.bytes()));
                progress.following(() -> state);
            }
        }
    }

    private static void write(FileChannel out, byte[] piece) {
        try {
            PieceTransfer.append(out, ByteBuffer.wrap(piece));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
