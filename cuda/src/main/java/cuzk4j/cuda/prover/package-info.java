/** Places keys, loads them, and runs a proof's two passes. Start at {@link cuzk4j.cuda.prover.MemoryManager} and {@link cuzk4j.cuda.prover.CudaKey}. */
package cuzk4j.cuda.prover;
