/** The command line, one class a command. Start at {@link cuzk4j.cli.Main}. */
package cuzk4j.cli;
