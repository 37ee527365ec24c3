/** Which parameters the engine can serve, and when they change. Start at {@link cuzk4j.engine.params.Parameters}. */
package cuzk4j.engine.params;
