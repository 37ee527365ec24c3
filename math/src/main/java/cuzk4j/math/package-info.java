/**
 * The scalar field, vectors of its elements, and the threads that a computation may use. Start at {@link
 * cuzk4j.math.Fr}.
 */
package cuzk4j.math;
