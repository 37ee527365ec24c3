package cuzk4j.filecoin.vanilla;

import java.util.List;

/** All that one PoSt witness is made from: at least one sector, each with the shape's number of paths. */
public record PostPartition(PostShape shape, List<PostSector> sectors) {
    /** The circuit's i-th sector. A short partition repeats its last one. */
    public PostSector sector(int i) {
        return sectors.get(Math.min(i, sectors.size() - 1));
    }
}
