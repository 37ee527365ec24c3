package cuzk4j.filecoin.vanilla;

import cuzk4j.math.Fr;
import java.util.List;

/** One node's labels, first layer first, and the path of their hash in tree C. */
public record Column(List<Fr> labels, MerklePath path) {}
