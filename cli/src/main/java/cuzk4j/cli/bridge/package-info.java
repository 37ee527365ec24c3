/**
 * The commands that run a bridge: {@link cuzk4j.cli.bridge.LotusWorkerCommand} for Lotus, and
 * {@link cuzk4j.cli.bridge.ProcessorCommand} for damocles.
 */
package cuzk4j.cli.bridge;
