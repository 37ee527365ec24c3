/** The modes of {@code bench}. Start at {@link cuzk4j.bench.BenchCommand}. */
package cuzk4j.bench;
