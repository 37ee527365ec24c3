/** The daemon from outside. Start at {@link cuzk4j.server.Daemon}, which puts the other packages together. */
package cuzk4j.server;
