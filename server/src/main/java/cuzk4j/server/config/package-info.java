/**
 * The configuration file: cuzk's keys and ours, each declared once in {@code ConfigKeys}. Start at {@link
 * cuzk4j.server.config.Config}.
 */
package cuzk4j.server.config;
