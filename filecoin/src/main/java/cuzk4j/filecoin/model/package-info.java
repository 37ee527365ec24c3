/** Kinds of proof, their circuits and their requests. Start at {@link cuzk4j.filecoin.model.Statement}. */
package cuzk4j.filecoin.model;
