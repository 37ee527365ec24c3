/** The gRPC server, and who may call it. Start at {@link cuzk4j.server.rpc.RpcServer}. */
package cuzk4j.server.rpc;
