/** The commands that show and steer a running daemon. Start at {@link cuzk4j.cli.steer.SteeringCommand}. */
package cuzk4j.cli.steer;
