/**
 * Gadgets, and the three ways of running a circuit that is written with them.
 *
 * <p>Start at {@link cuzk4j.r1cs.synthesis.ConstraintSystem}. The ceremony's keys fix the order of variables and rows,
 * and which factor of a row is A and which is B, so a gadget that is rearranged or made cheaper is a wrong one.
 */
package cuzk4j.r1cs.synthesis;
