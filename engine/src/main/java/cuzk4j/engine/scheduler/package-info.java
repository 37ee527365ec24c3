/**
 * The engine's decisions, as a state machine with no threads, clock or data of its own: calls and {@link
 * cuzk4j.engine.scheduler.Event}s go in with the time, and {@link cuzk4j.engine.scheduler.Command}s come out. Start at
 * {@link cuzk4j.engine.scheduler.Scheduler}, then read {@code Dispatcher}.
 */
package cuzk4j.engine.scheduler;
