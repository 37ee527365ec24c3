/** JMH benchmarks of the host's hot loops, each on one thread. {@code benchmarks/run} starts them. */
package cuzk4j.benchmarks;
