/** What the engine asks of a device that proves. Start at {@link cuzk4j.groth16.backend.Backend}. */
package cuzk4j.groth16.backend;
