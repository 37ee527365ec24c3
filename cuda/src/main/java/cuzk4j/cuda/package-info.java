/**
 * The GPU back end. Start at {@link cuzk4j.cuda.CudaBackend}; {@code Quotient} and {@code WitnessPass} are the two
 * halves of a proof, and {@code Msm} and {@code Ntt} do their heavy work. The kernels are resources under {@code
 * kernels/}.
 */
package cuzk4j.cuda;
