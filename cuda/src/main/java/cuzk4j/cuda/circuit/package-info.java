/** Circuits and witnesses on the card. Start at {@link cuzk4j.cuda.circuit.CardCircuit}. */
package cuzk4j.cuda.circuit;
