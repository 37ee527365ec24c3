/**
 * The back end that needs no card, and the plain twin of the kernels.
 * Start at {@link cuzk4j.groth16.cpu.CpuBackend}.
 */
package cuzk4j.groth16.cpu;
