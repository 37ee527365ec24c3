package cuzk4j.filecoin.vanilla;

import cuzk4j.math.Fr;
import java.util.List;

/** All that one PoRep witness is made from. */
public record PorepPartition(
        PorepShape shape, Fr replicaId, Fr commD, Fr commR, Fr commC, Fr commRLast, List<PorepChallenge> challenges) {}
