/** Calls a daemon. Start at {@link cuzk4j.server.client.DaemonClient}. */
package cuzk4j.server.client;
