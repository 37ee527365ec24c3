/**
 * JMH benchmarks of the host's hot loops, each on one thread. {@code benchmarks/run} starts them. Start at {@link
 * cuzk4j.benchmarks.HostBenchmark}.
 */
package cuzk4j.benchmarks;
