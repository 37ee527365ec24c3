package cuzk4j.protocol;

import java.nio.file.Path;

/**
 * One side's PEM files for mutual TLS.
 *
 * @param key in PKCS #8, without a password
 * @param peerAuthority the certificates that may sign the other side's
 */
public record TlsFiles(Path certificate, Path key, Path peerAuthority) {}
