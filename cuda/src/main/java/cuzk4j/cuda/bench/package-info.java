/** Times single kernels, and plays the other users of a card. Start at {@link cuzk4j.cuda.bench.KernelBenchmark}. */
package cuzk4j.cuda.bench;
