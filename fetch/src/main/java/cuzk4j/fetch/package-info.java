/**
 * Downloads parameter files. Start at {@link cuzk4j.fetch.FetchParamsCommand}. {@code ParameterFetcher} decides what
 * goes where, a {@code Download} sees one file through to its digest, and a {@code PieceTransfer} runs the connections.
 */
package cuzk4j.fetch;
