/** Downloads parameter files. Start at {@link cuzk4j.cli.fetch.FetchParamsCommand}. */
package cuzk4j.cli.fetch;
