/** Turns kernel sources into cubins, and finds cubins made before. Start at {@link cuzk4j.cuda.compile.KernelCache}. */
package cuzk4j.cuda.compile;
