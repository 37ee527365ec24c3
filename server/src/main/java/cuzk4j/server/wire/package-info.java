/** Turns the protocol's messages into the engine's values and back. Start at {@link cuzk4j.server.wire.Messages}. */
package cuzk4j.server.wire;
