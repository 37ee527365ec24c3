package cuzk4j.cuda.bases;

import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.Extent;
import cuzk4j.cuda.driver.GroupKernels;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.driver.Stream;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import cuzk4j.groth16.params.BaseFile;
import cuzk4j.r1cs.Circuit;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads blocks from a key's file into their homes, on threads and streams of its own, while the card goes on proving. A
 * block for which there is no memory after all stays in the file, which costs only speed.
 */
final class Fill {
    private static final int THREADS = 6;

    /** {@code checks} has a word on the card for each thread. */
    record Site(Card card, Disk disk, BaseFile file, Circuit circuit, Extent extent, Region checks, long hostLimit) {}

    private final Site site;
    private final Errand errand;
    private final Queue<Block> forCard;
    private final Queue<Block> forHost;

    /** Starts reading. */
    Fill(Site site, List<Block> forCard, List<Block> forHost) {
        this.site = site;
        this.forCard = new ConcurrentLinkedQueue<>(forCard);
        this.forHost = new ConcurrentLinkedQueue<>(forHost);
        int threads = Math.min(THREADS, forCard.size() + forHost.size());
        errand = new Errand(threads);
        for (int i = 0; i < threads; i++) {
            Region firstBad = site.checks().slice((long) i * Integer.BYTES, Integer.BYTES);
            Thread.ofPlatform().daemon().name("srs-reader-" + i).start(() -> errand.run(() -> work(firstBad)));
        }
    }

    boolean await(Duration patience) {
        return errand.await(patience);
    }

    boolean isRunning() {
        return errand.isRunning();
    }

    void stop() {
        errand.callOff();
    }

    private void work(Region firstBad) {
        AtomicReference<@Nullable FileReader> opened = new AtomicReference<>();
        if (!forCard.isEmpty()) {
            asFarAsMemoryGoes(forCard, () -> {
                errand.deliver(() -> opened.set(new FileReader(site.card(), site.disk())));
                try (FileReader reader = opened.get()) {
                    if (reader != null) {
                        each(forCard, block -> toCard(block, reader, firstBad));
                    }
                }
            });
        }
        HostBlock.awaitFreeing();
        asFarAsMemoryGoes(forHost, () -> each(forHost, this::toHost));
    }

    private void each(Queue<Block> blocks, Consumer<Block> bring) {
        for (Block block = blocks.poll(); block != null && errand.isWanted(); block = blocks.poll()) {
            bring.accept(block);
        }
    }

    private static void asFarAsMemoryGoes(Queue<Block> blocks, Runnable work) {
        try {
            work.run();
        } catch (InsufficientMemoryException _) {
            blocks.clear();
        }
    }

    private void toCard(Block block, FileReader reader, Region firstBad) {
        makeRoom(block);
        Stream stream = reader.stream();
        int each = site.disk().piecePoints(block.query);
        for (int done = 0; done < block.count && errand.isWanted(); done += each) {
            MemorySegment points =
                    reader.read(site.file(), block.query, block.first + done, Math.min(each, block.count - done));
            Region to = block.place.from((long) done * block.query.pointBytes());
            errand.deliver(() -> {
                stream.upload(points, to);
                stream.synchronize();
            });
        }
        if (errand.isWanted()) {
            errand.deliver(() -> decode(block, stream, firstBad));
        }
    }

    private void makeRoom(Block block) {
        long end = block.place.address() + block.bytes() - site.extent().span().address();
        List<CompletableFuture<?>> grown = new ArrayList<>();
        errand.deliver(() -> grown.add(site.extent().grow(end)));
        grown.forEach(Extent::await);
    }

    private void decode(Block block, Stream stream, Region firstBad) {
        stream.fill(firstBad, 0xff);
        GroupKernels kernels = GroupKernels.of(site.card(), block.query);
        stream.launch(kernels.get("decode"), block.count, block.place, block.count, block.first, firstBad);
        int bad = stream.readInt(firstBad);
        if (bad >= 0) {
            throw site.file().damagedAt(block.query, bad);
        }
        block.onCard = true;
    }

    private void toHost(Block block) {
        AtomicReference<@Nullable HostBlock> joined = new AtomicReference<>();
        errand.deliver(() -> joined.set(join(block)));
        HostBlock host = joined.get();
        if (host != null) {
            try {
                read(block, host);
            } finally {
                host.endWriting();
            }
        }
    }

    private @Nullable HostBlock join(Block block) {
        HostBlock host = block.host;
        if (host == null) {
            HostBlock.Key key = new HostBlock.Key(site.file(), site.circuit(), block.query, block.first, block.count);
            host = HostBlock.share(key, site.hostLimit()).orElse(null);
            block.host = host;
        }
        if (host != null) {
            host.beginWriting();
        }
        return host;
    }

    private void read(Block block, HostBlock host) {
        MemorySegment points = host.segment(site.card());
        long piece = site.disk().pieceBytes();
        for (long done = 0; done < points.byteSize() && !host.isFilled(); done += piece) {
            if (!errand.isWanted()) {
                return;
            }
            int first = block.first + (int) (done / block.query.pointBytes());
            site.disk()
                    .read(
                            site.file(),
                            block.query,
                            first,
                            points.asSlice(done, Math.min(piece, points.byteSize() - done)));
        }
        host.markFilled();
    }
}
