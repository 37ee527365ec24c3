/**
 * Decides what goes where in a card's and the host's memory. It needs no card. Start at {@link
 * cuzk4j.cuda.plan.Planner}.
 */
package cuzk4j.cuda.plan;
