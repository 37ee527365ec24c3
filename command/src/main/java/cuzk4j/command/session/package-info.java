/** A daemon to work with, here or elsewhere, for one command. Start at {@link cuzk4j.command.session.Session}. */
package cuzk4j.command.session;
