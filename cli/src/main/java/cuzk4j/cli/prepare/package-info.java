/** The command that derives and checks prepared keys. Start at {@link cuzk4j.cli.prepare.PrepareCommand}. */
package cuzk4j.cli.prepare;
