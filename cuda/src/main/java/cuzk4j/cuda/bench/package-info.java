/** Times single kernels. Start at {@link cuzk4j.cuda.bench.KernelBenchmark}. */
package cuzk4j.cuda.bench;
