/** The configuration file: cuzk's keys and ours. Every key is declared once, in {@code Keys}. */
package cuzk4j.server.config;
