/** Reads and writes the operator's files. Start at {@link cuzk4j.cli.files.OperatorFiles}. */
package cuzk4j.cli.files;
