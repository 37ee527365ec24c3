/** Constraint systems, gadgets, the compiled circuit and the packed witness. */
package cuzk4j.r1cs;
