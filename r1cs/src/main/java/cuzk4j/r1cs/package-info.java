/** The compiled circuit, the packed witness, and their digests. Start at {@link cuzk4j.r1cs.Circuit}. */
package cuzk4j.r1cs;
