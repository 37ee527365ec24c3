/**
 * How long a sector takes on a back end, found without parameter files. Start at {@link
 * cuzk4j.groth16.timing.PassTimer}.
 */
package cuzk4j.groth16.timing;
