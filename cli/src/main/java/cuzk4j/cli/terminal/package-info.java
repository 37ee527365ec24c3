/** Text for people: units, tables, and progress on standard error. */
package cuzk4j.cli.terminal;
