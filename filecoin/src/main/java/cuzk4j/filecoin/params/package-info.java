/** Finds parameter files, and decides which to trust. Start at {@link cuzk4j.filecoin.params.ParameterStore}. */
package cuzk4j.filecoin.params;
