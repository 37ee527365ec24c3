/**
 * A remote worker of {@code lotus-miner}. It is a JSON-RPC server that the miner calls with tasks, and a client that
 * returns their proofs later. Start at {@link cuzk4j.bridges.lotus.LotusWorker}, and follow a task through
 * {@code WorkerServer} and {@code CallRunner}.
 */
package cuzk4j.bridges.lotus;
