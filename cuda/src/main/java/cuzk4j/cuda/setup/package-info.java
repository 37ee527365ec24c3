/** Makes parameters from a seed on the card. Start at {@link cuzk4j.cuda.setup.SeededBases}. */
package cuzk4j.cuda.setup;
