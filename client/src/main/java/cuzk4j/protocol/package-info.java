/**
 * What a daemon and its callers share beside the generated messages: addresses, TLS and request files. Start at {@link
 * cuzk4j.protocol.Protocol}.
 */
package cuzk4j.protocol;
