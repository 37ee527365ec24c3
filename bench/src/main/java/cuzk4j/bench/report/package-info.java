/** What a benchmark measured, as text, JSON and HTML. Start at {@link cuzk4j.bench.report.Run}. */
package cuzk4j.bench.report;
