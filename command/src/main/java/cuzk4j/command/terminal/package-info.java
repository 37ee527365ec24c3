/** Text for people: units, tables, and progress on standard error. Start at {@link cuzk4j.command.terminal.Subcommand}. */
package cuzk4j.command.terminal;
