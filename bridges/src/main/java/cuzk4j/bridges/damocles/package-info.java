/**
 * An external processor of {@code damocles-worker}: tasks and answers are lines of JSON. Start at
 * {@link cuzk4j.bridges.damocles.ExternalProcessor}.
 */
package cuzk4j.bridges.damocles;
