/** The proof of replication, which ends sealing. Start at {@link cuzk4j.filecoin.porep.PorepScheme}. */
package cuzk4j.filecoin.porep;
