package cuzk4j.cuda.bases;

import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.CardMemory;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.driver.Stream;
import cuzk4j.groth16.Query;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The decoded bases of one query, in blocks. The first ones are resident on the card, and the rest on the host. */
public final class Bases {
    /** {@code host} is absent from a resident block. */
    public record Block(
            Bases bases, int first, int count, @Nullable HostBlock host) {}

    private final Card card;
    private final Query query;
    private final int count;
    private final Region resident;
    private final List<Block> blocks = new ArrayList<>();

    /** {@code resident} holds all of the bases or whole blocks of them; {@code sharer} supplies the other blocks. */
    public Bases(Card card, Query query, int count, Region resident, long blockBytes, Sharer sharer) {
        this.card = card;
        this.query = query;
        this.count = count;
        this.resident = resident;
        int each = (int) (blockBytes / query.pointBytes());
        for (int first = 0; first < count; first += each) {
            int length = Math.min(each, count - first);
            blocks.add(new Block(this, first, length, first < residentCount() ? null : sharer.share(first, length)));
        }
    }

    public static Bases allResident(Card card, Query query, Region points) {
        return new Bases(card, query, (int) (points.bytes() / query.pointBytes()), points, points.bytes(), (_, _) -> {
            throw new IllegalStateException("No block is on the host");
        });
    }

    public interface Sharer {
        HostBlock share(int first, int count);
    }

    public Query query() {
        return query;
    }

    public int count() {
        return count;
    }

    public int residentCount() {
        return (int) (resident.bytes() / query.pointBytes());
    }

    public List<Block> blocks() {
        return blocks;
    }

    public Region resident(int first, int length) {
        return resident.slice(bytes(first), bytes(length));
    }

    /** Queues the copy of bases that are not resident. */
    public void stream(int first, int length, Stream stream, Region to) {
        for (Block block : blocks) {
            int from = Math.max(first, block.first());
            int end = Math.min(first + length, block.first() + block.count());
            HostBlock host = block.host();
            if (host != null && from < end) {
                stream.upload(
                        host.segment(card).asSlice(bytes(from - block.first()), bytes(end - from)),
                        to.from(bytes(from - first)));
            }
        }
    }

    long bytes(int points) {
        return (long) points * query.pointBytes();
    }

    public void release(CardMemory memory) {
        memory.release(resident);
        for (Block block : blocks) {
            if (block.host() != null) {
                block.host().release();
            }
        }
        blocks.clear();
    }
}
