package cuzk4j.cuda.bases;

import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.Extent;
import cuzk4j.cuda.driver.GroupKernels;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.task.Limits;
import cuzk4j.groth16.Query;
import cuzk4j.groth16.backend.Footprint;
import cuzk4j.groth16.params.BaseFile;
import cuzk4j.groth16.params.SrsSource;
import cuzk4j.r1cs.Circuit;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * All bases of one key, as one row of blocks: H, L, A, B. The first blocks are on the card, the next in host memory, and
 * the rest only in the file. The card's thread changes it, and a {@link Fill} brings blocks to their homes.
 */
public final class KeyBases implements AutoCloseable {
    /** Where a load's threads note damaged points. */
    public static final int CHECK_BYTES = 256;

    /** A block that a seeded set-up has to make. {@code keep} is given a buffer that holds it, if it is not resident. */
    public record Wanted(int first, int count, Region resident, Consumer<Region> keep) {}

    private final Card card;
    private final Disk disk;
    private final SrsSource source;
    private final Circuit circuit;
    private final Extent extent;
    private final long start;
    private final List<Block> blocks = new ArrayList<>();
    private int cardBlocks;
    private int hostBlocks;
    private @Nullable Fill fill;

    /** The bases lie in {@code extent} from byte {@code start} on, after {@link #CHECK_BYTES} that loads use. */
    public KeyBases(Card card, Disk disk, Limits limits, SrsSource source, Circuit circuit, Extent extent, long start) {
        this.card = card;
        this.disk = disk;
        this.source = source;
        this.circuit = circuit;
        this.extent = extent;
        this.start = start;
        long offset = start;
        for (Query query : Query.PROVING) {
            int size = query.size(circuit, source.prepared());
            int each = (int) (limits.blockBytes() / query.pointBytes());
            for (int first = 0; first < size; first += each) {
                int count = Math.min(each, size - first);
                blocks.add(
                        new Block(query, first, count, extent.span().slice(offset, (long) count * query.pointBytes())));
                offset += blocks.getLast().bytes();
            }
        }
    }

    /** One query as it is now. That holds until the next {@link #aimFor}, since a fill only adds homes. */
    public Bases of(Query query) {
        int resident = residentBlocks();
        Region points = Region.NONE;
        List<Bases.Part> streamed = new ArrayList<>();
        for (int i = 0; i < blocks.size(); i++) {
            Block block = blocks.get(i);
            if (block.query == query && i < resident) {
                long address = block.first == 0 ? block.place.address() : points.address();
                points = new Region(address, points.bytes() + block.bytes());
            } else if (block.query == query) {
                HostBlock host = block.filledHost();
                MemorySegment copy = host == null ? null : host.segment(card);
                streamed.add(new Bases.Part(block.first, block.count, copy));
            }
        }
        return new Bases(
                card, query, points, streamed, source instanceof BaseFile file ? new Bases.Origin(disk, file) : null);
    }

    /** Any thread may ask. */
    public Footprint footprint() {
        int resident = residentBlocks();
        long onHost = bytes(blocks.subList(resident, blocks.size()).stream()
                .filter(block -> block.filledHost() != null)
                .toList());
        long onCard = bytes(blocks.subList(0, resident));
        return new Footprint(onCard, onHost, bytes(blocks) - onCard - onHost);
    }

    /**
     * Takes blocks out of homes that they are to leave, at once. No task may be reading them. Sizes are rounded down to
     * whole blocks.
     */
    public void aimFor(Footprint target) {
        int onCard = blocksIn(target.deviceBytes());
        int onHost = blocksIn(target.deviceBytes() + target.hostBytes()) - onCard;
        if (onCard != cardBlocks || onHost != hostBlocks) {
            stopFill();
            cardBlocks = onCard;
            hostBlocks = onHost;
            blocks.subList(onCard, blocks.size()).forEach(block -> block.onCard = false);
            blocks.subList(0, onCard).forEach(Block::releaseHost);
            blocks.subList(onCard + onHost, blocks.size()).forEach(Block::releaseHost);
            extent.shrink(extentBytes());
        }
    }

    /** How far the extent reaches when all blocks are where they are meant to be. */
    public long extentBytes() {
        return start + bytes(blocks.subList(0, cardBlocks));
    }

    /** Starts reading the blocks that are not in their homes yet, unless that is under way. */
    public void fill(long hostLimit) {
        if (source instanceof BaseFile file && isStalled()) {
            stopFill();
            Region checks = extent.span().slice(start - CHECK_BYTES, CHECK_BYTES);
            Fill.Site site = new Fill.Site(card, disk, file, circuit, extent, checks, hostLimit);
            fill = new Fill(site, missingOnCard(), missingOnHost());
        }
    }

    /** Whether the last fill has ended, after waiting at most so long. Throws if it met a fault. */
    public boolean awaitFill(Duration patience) {
        return fill == null || fill.await(patience);
    }

    /** Whether some blocks are not in their homes, and nothing is bringing them. */
    public boolean isStalled() {
        return (fill == null || !fill.isRunning())
                && !(missingOnCard().isEmpty() && missingOnHost().isEmpty());
    }

    /** The share of the blocks that are in their homes, among those that have to be read. */
    public double progress() {
        return 1 - (double) (missingOnCard().size() + missingOnHost().size()) / Math.max(1, cardBlocks + hostBlocks);
    }

    /** For a key with no file: the blocks of a query that the set-up must make. They count as made from here on. */
    public List<Wanted> wanted(Query query) {
        List<Wanted> wanted = new ArrayList<>();
        for (int i = 0; i < blocks.size(); i++) {
            Block block = blocks.get(i);
            if (block.query == query && i < cardBlocks) {
                block.onCard = true;
                wanted.add(new Wanted(block.first, block.count, block.place, _ -> {}));
            } else if (block.query == query) {
                HostBlock.Key key = new HostBlock.Key(source, circuit, query, block.first, block.count);
                HostBlock host = HostBlock.share(key, Long.MAX_VALUE).orElseThrow();
                block.host = host;
                if (!host.isFilled()) {
                    wanted.add(new Wanted(block.first, block.count, Region.NONE, points -> keep(block, points, host)));
                }
            }
        }
        return wanted;
    }

    /** The extent is its owner's to close. */
    @Override
    public void close() {
        stopFill();
        blocks.forEach(Block::releaseHost);
    }

    private void keep(Block block, Region points, HostBlock host) {
        GroupKernels.of(card, block.query).downloadEncoded(points, host.segment(card));
        host.markFilled();
    }

    private List<Block> missingOnCard() {
        return blocks.subList(0, cardBlocks).stream()
                .filter(block -> !block.onCard)
                .toList();
    }

    private List<Block> missingOnHost() {
        return blocks.subList(cardBlocks, cardBlocks + hostBlocks).stream()
                .filter(block -> block.filledHost() == null)
                .toList();
    }

    /** Blocks arrive in any order, but a pass uses only those before the first gap. */
    private int residentBlocks() {
        return (int) blocks.stream().takeWhile(block -> block.onCard).count();
    }

    private int blocksIn(long bytes) {
        int count = 0;
        for (long left = bytes; count < blocks.size() && blocks.get(count).bytes() <= left; count++) {
            left -= blocks.get(count).bytes();
        }
        return count;
    }

    private void stopFill() {
        if (fill != null) {
            fill.stop();
            fill = null;
        }
    }

    private static long bytes(List<Block> some) {
        return some.stream().mapToLong(Block::bytes).sum();
    }
}
