/** Options that several commands share. Start at {@link cuzk4j.cli.options.DaemonOptions}. */
package cuzk4j.cli.options;
