package cuzk4j.groth16;

import cuzk4j.math.curve.G1;
import cuzk4j.math.curve.G2;

/** A witness times the queries A, B in G2 and L: bare sums, without alpha, beta or blinding. */
public record WitnessSums(G1 a, G2 b, G1 l) {}
