/** Hashes, and the Merkle trees made of them. Start at {@link cuzk4j.filecoin.merkle.TreeCheck}. */
package cuzk4j.filecoin.merkle;
