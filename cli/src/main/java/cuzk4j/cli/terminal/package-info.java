/** Text for people: units, tables, and progress on standard error. Start at {@link cuzk4j.cli.terminal.Subcommand}. */
package cuzk4j.cli.terminal;
