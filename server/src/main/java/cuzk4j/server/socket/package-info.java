/** The sockets that callers reach, whoever made them. Start at {@link cuzk4j.server.socket.Endpoints}. */
package cuzk4j.server.socket;
