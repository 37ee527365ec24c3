/** The card's part in deriving a prepared key. Start at {@link cuzk4j.cuda.prepare.CudaArithmetic}. */
package cuzk4j.cuda.prepare;
