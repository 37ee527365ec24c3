/** Number-theoretic transforms over a circuit's domain. Start at {@link cuzk4j.cuda.ntt.Domain}. */
package cuzk4j.cuda.ntt;
