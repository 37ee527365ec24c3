/** Options that several commands share. Start at {@link cuzk4j.command.options.DaemonOptions}. */
package cuzk4j.command.options;
