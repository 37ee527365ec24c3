/**
 * Every job that came, kept in SQLite, and how to find it. Start at {@link cuzk4j.engine.history.JobHistory}, and at
 * {@link cuzk4j.engine.history.JobQuery} for what a search means.
 */
package cuzk4j.engine.history;
