/** What a benchmark measured, as text, JSON and HTML. Start at {@link cuzk4j.cli.report.Run}. */
package cuzk4j.cli.report;
