/** The socket that callers reach, whoever made it. Start at {@link cuzk4j.server.socket.ListeningSocket}. */
package cuzk4j.server.socket;
