/**
 * The dimensions of Filecoin's proofs at each sector size, and vanilla proofs in the decoded form that the circuits
 * read. Everything here is immutable by convention, and holds what the request said: it is checked elsewhere. / Start
 * at {@link cuzk4j.filecoin.vanilla.MerklePath}.
 */
package cuzk4j.filecoin.vanilla;
