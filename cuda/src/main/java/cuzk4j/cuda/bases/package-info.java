/** A key's points, wherever they live, and their way to the card. Start at {@link cuzk4j.cuda.bases.KeyBases}. */
package cuzk4j.cuda.bases;
