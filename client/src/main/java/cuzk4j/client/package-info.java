/** Calls a daemon. Start at {@link cuzk4j.client.DaemonClient}. */
package cuzk4j.client;
