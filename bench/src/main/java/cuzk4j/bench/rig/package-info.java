/**
 * The other processes of a measurement: a neighbour on the card, and a daemon under limits of its own.
 * Start at {@link cuzk4j.bench.rig.RigOptions}.
 */
package cuzk4j.bench.rig;
