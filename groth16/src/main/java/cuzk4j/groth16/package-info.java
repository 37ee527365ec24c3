/** Parameter files, set-up, the back-end interface, the CPU back end and the verifier. */
package cuzk4j.groth16;
