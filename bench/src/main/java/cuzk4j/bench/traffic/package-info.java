/** The jobs that {@code bench} sends, and how. Start at {@link cuzk4j.bench.traffic.Workload}. */
package cuzk4j.bench.traffic;
