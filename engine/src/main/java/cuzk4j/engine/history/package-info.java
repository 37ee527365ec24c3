/** The jobs that have ended, and how to find them. Start at {@link cuzk4j.engine.history.JobHistory}. */
package cuzk4j.engine.history;
