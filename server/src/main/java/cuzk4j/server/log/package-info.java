/** Log lines: their layout, their filter and their way out. Start at {@link cuzk4j.server.log.Logging}. */
package cuzk4j.server.log;
