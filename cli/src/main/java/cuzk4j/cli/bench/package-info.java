/** The modes of {@code bench}. Start at {@link cuzk4j.cli.bench.BenchCommand}. */
package cuzk4j.cli.bench;
