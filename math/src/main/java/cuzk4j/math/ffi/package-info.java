/** Calls into native libraries. Start at {@link cuzk4j.math.ffi.Blst}. */
package cuzk4j.math.ffi;
