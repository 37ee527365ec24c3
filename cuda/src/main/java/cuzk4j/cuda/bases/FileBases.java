package cuzk4j.cuda.bases;

import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.CardMemory;
import cuzk4j.cuda.driver.Carver;
import cuzk4j.cuda.driver.GroupKernels;
import cuzk4j.cuda.driver.Kernel;
import cuzk4j.cuda.driver.PinnedMemory;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.driver.Stream;
import cuzk4j.cuda.task.Limits;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.params.BaseFile;
import cuzk4j.r1cs.Circuit;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Fills a key's bases from a parameter file. Several readers each pass pieces through a small pinned buffer, and the
 * card decodes and checks them. The readers have their own threads and streams and touch no scratch, so a slow disk
 * never holds up proving.
 */
public final class FileBases implements AutoCloseable {
    private static final int READERS = 6;
    private static final int PIECES_PER_BLOCK = 64;

    private final Card card;
    private final CardMemory memory;
    private final BaseFile file;
    private final List<Bases.Block> blocks;
    private final long pieceBytes;
    private final Region staging;
    private final AtomicInteger nextBlock = new AtomicInteger();
    private final AtomicLong bytesDone = new AtomicLong();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private final CountDownLatch running = new CountDownLatch(READERS);
    private volatile boolean stopped;

    /** Starts reading. */
    public FileBases(
            Card card, Limits limits, Circuit circuit, List<Bases.Block> blocks, CardMemory memory, BaseFile file) {
        this.card = card;
        this.memory = memory;
        this.file = file;
        this.blocks = blocks;
        pieceBytes = pieceBytes(limits, circuit);
        staging = memory.allocate(stagingBytes(limits, circuit));
        long share = staging.bytes() / READERS;
        for (int i = 0; i < READERS; i++) {
            Region own = staging.slice(i * share, share);
            Thread.ofPlatform().daemon().name("srs-reader-" + i).start(() -> read(own));
        }
    }

    /** The card memory that a load borrows. */
    public static long stagingBytes(Limits limits, Circuit circuit) {
        return READERS * (Carver.ALIGNMENT + Carver.aligned(pieceBytes(limits, circuit)));
    }

    /** Waits a moment, and tells whether all is loaded. Throws what a reader met. */
    public boolean poll() {
        boolean done = await(2);
        switch (failure.get()) {
            case null -> {}
            case RuntimeException e -> throw e;
            case Throwable e -> throw new IllegalStateException("Cannot load " + file.path(), e);
        }
        return done;
    }

    public double progress() {
        long total = blocks.stream()
                .mapToLong(block -> block.bases().bytes(block.count()))
                .sum();
        return (double) bytesDone.get() / total;
    }

    /** Returns when no reader touches the key any more. */
    @Override
    public void close() {
        stopped = true;
        boolean interrupted = Thread.interrupted();
        while (!await(100)) {
            interrupted |= Thread.interrupted();
        }
        memory.release(staging);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean await(long millis) {
        try {
            return running.await(millis, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private void read(Region own) {
        try {
            card.enter();
            try (PinnedMemory buffer = new PinnedMemory(card, pieceBytes);
                    Stream stream = new Stream()) {
                Carver room = new Carver(own);
                Reader reader = new Reader(stream, buffer.segment(), room.take(Integer.BYTES), room.rest());
                stream.fill(reader.firstBad(), 0xff);
                for (int i = nextBlock.getAndIncrement(); i < blocks.size(); i = nextBlock.getAndIncrement()) {
                    load(blocks.get(i), reader);
                }
            }
        } catch (Throwable e) {
            failure.compareAndSet(null, e);
            stopped = true;
        } finally {
            running.countDown();
        }
    }

    private record Reader(Stream stream, MemorySegment buffer, Region firstBad, Region staging) {}

    private void load(Bases.Block block, Reader reader) {
        Bases bases = block.bases();
        HostBlock host = block.host();
        int each = (int) (pieceBytes / bases.query().pointBytes());
        for (int offset = 0; offset < block.count(); offset += each) {
            if (stopped) {
                return;
            }
            int first = block.first() + offset;
            int count = Math.min(each, block.count() - offset);
            if (host == null) {
                decode(bases, first, count, reader, bases.resident(first, count));
            } else if (!host.isFilled()) {
                decode(bases, first, count, reader, reader.staging());
                MemorySegment place = host.segment(card).asSlice(bases.bytes(offset), bases.bytes(count));
                reader.stream().download(reader.staging(), place);
                reader.stream().synchronize();
            }
            bytesDone.addAndGet(bases.bytes(count));
        }
        if (host != null) {
            host.markFilled();
        }
    }

    private void decode(Bases bases, int first, int count, Reader reader, Region points) {
        MemorySegment encoded = reader.buffer().asSlice(0, bases.bytes(count));
        file.read(bases.query(), first, count, encoded);
        Stream stream = reader.stream();
        stream.upload(encoded, points);
        Kernel decode = GroupKernels.of(card, bases.query()).get("decode");
        stream.launch(decode, count, points, count, first, reader.firstBad());
        int bad = stream.readInt(reader.firstBad());
        if (bad >= 0) {
            throw file.damagedAt(bases.query(), bad);
        }
    }

    private static long pieceBytes(Limits limits, Circuit circuit) {
        long bytes = Math.min(limits.blockBytes() / PIECES_PER_BLOCK, Query.H.bytes(circuit) / 16);
        return Math.max(1, bytes / Query.B_G2.pointBytes()) * Query.B_G2.pointBytes();
    }
}
