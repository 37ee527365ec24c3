/** gRPC: the listening socket, who may call, how large requests are let in, and the service itself. */
package cuzk4j.server.rpc;
