/** Where a key comes from: parameter files and seeds. Start at {@link cuzk4j.groth16.params.SrsSource}. */
package cuzk4j.groth16.params;
