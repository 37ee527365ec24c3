/** Registered proofs, vanilla decoders, challenges, the circuits and sample sectors. */
package cuzk4j.filecoin;
