/**
 * The host's memory and cores: how much of them there is, and threads that share the cores by rank. Start at {@link
 * cuzk4j.engine.host.WorkerPool}.
 */
package cuzk4j.engine.host;
