/**
 * JSON-RPC over HTTP as Lotus speaks it, whatever the method: addresses, errors and silent callers. Start at {@link
 * cuzk4j.bridges.rpc.RpcUrl}.
 */
package cuzk4j.bridges.rpc;
