/** Filecoin's Poseidon hash and its constants. Start at {@link cuzk4j.math.poseidon.Poseidon}. */
package cuzk4j.math.poseidon;
