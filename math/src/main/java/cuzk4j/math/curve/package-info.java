/** Points of BLS12-381 and their pairing, through blst. Start at {@link cuzk4j.math.curve.G1}. */
package cuzk4j.math.curve;
