/** The one thread that owns each card. Start at {@link cuzk4j.engine.card.CardRunner}. */
package cuzk4j.engine.card;
