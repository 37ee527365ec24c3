/**
 * Carries out the scheduler's commands on the host's threads.
 * Start at {@link cuzk4j.engine.runtime.LockedScheduler}.
 */
package cuzk4j.engine.runtime;
