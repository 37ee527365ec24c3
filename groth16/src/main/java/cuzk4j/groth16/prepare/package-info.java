/**
 * Derives a prepared key from a parameter file, and checks one. docs/prepared-key.md has the algebra. Start at {@link
 * cuzk4j.groth16.prepare.Preparation}.
 */
package cuzk4j.groth16.prepare;
