/**
 * What an operator sees: metrics, the status page, traces and saved requests.
 * Start at {@link cuzk4j.server.monitor.Monitor}.
 */
package cuzk4j.server.monitor;
