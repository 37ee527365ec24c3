/**
 * Turns requests into verified proofs. Start at {@link cuzk4j.engine.Engine}.
 *
 * <p>Every decision is made by the state machine in {@code cuzk4j.engine.scheduler}. This package holds the threads
 * that carry out its commands and report back.
 */
package cuzk4j.engine;
