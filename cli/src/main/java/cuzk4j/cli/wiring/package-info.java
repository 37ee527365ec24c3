/**
 * What commands share: their common options, and the back ends, parameters and daemons that those options stand for.
 * Start at {@link cuzk4j.cli.wiring.Session}.
 */
package cuzk4j.cli.wiring;
