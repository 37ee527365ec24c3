/** The scalar field, Poseidon, and curve points and pairings through blst. */
package cuzk4j.math;
