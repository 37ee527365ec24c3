package cuzk4j.filecoin.vanilla;

import cuzk4j.math.Fr;
import java.util.List;

/** One sector's commitments, and a path in its tree R for each challenge. */
public record PostSector(long number, Fr commR, Fr commC, Fr commRLast, List<MerklePath> paths) {}
