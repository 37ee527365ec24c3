/**
 * The commands that need no package of their own, one class each.
 * Start at {@link cuzk4j.cli.commands.ServeCommand}.
 */
package cuzk4j.cli.commands;
