/** Reads and writes the operator's files. Start at {@link cuzk4j.command.files.OperatorFiles}. */
package cuzk4j.command.files;
