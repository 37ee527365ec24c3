/**
 * Calls into native libraries. Start at {@link cuzk4j.math.ffi.Blst} for curve arithmetic, and at {@link
 * cuzk4j.math.ffi.Libc} for the system's calls.
 */
package cuzk4j.math.ffi;
