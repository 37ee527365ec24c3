package cuzk4j.protocol;

import io.grpc.netty.GrpcSslContexts;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Supplier;

/**
 * One side's PEM files for mutual TLS, which is done by the JDK's own implementation.
 *
 * @param key in PKCS #8, without a password
 * @param peerAuthority the certificates that may sign the other side's
 */
public record TlsFiles(Path certificate, Path key, Path peerAuthority) {
    public SslContext clientContext() throws IOException {
        return build(() -> SslContextBuilder.forClient().keyManager(certificate.toFile(), key.toFile()));
    }

    public SslContext serverContext() throws IOException {
        return build(() ->
                SslContextBuilder.forServer(certificate.toFile(), key.toFile()).clientAuth(ClientAuth.REQUIRE));
    }

    private SslContext build(Supplier<SslContextBuilder> identity) throws IOException {
        try {
            SslContextBuilder builder = identity.get().trustManager(peerAuthority.toFile());
            return GrpcSslContexts.configure(builder, SslProvider.JDK).build();
        } catch (IllegalArgumentException e) {
            throw new IOException("cannot set up TLS: " + e.getMessage() + " (PEM is needed, the key in PKCS #8)", e);
        }
    }
}
