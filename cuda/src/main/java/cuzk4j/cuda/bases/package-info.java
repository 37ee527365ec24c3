/** A key's points, in all three memory tiers, and their transfer to the card. Start at {@link cuzk4j.cuda.bases.KeyBases}. */
package cuzk4j.cuda.bases;
