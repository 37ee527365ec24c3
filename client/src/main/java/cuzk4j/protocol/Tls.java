package cuzk4j.protocol;

import io.grpc.netty.GrpcSslContexts;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.util.function.Supplier;

/** Mutual TLS, by the JDK's own implementation. */
public final class Tls {
    private Tls() {}

    public static SslContext client(TlsFiles files) throws IOException {
        return build(
                files,
                () -> SslContextBuilder.forClient()
                        .keyManager(files.certificate().toFile(), files.key().toFile()));
    }

    public static SslContext server(TlsFiles files) throws IOException {
        return build(
                files,
                () -> SslContextBuilder.forServer(
                                files.certificate().toFile(), files.key().toFile())
                        .clientAuth(ClientAuth.REQUIRE));
    }

    private static SslContext build(TlsFiles files, Supplier<SslContextBuilder> identity) throws IOException {
        try {
            SslContextBuilder builder =
                    identity.get().trustManager(files.peerAuthority().toFile());
            return GrpcSslContexts.configure(builder, SslProvider.JDK).build();
        } catch (IllegalArgumentException e) {
            throw new IOException("cannot set up TLS: " + e.getMessage() + " (PEM is needed, the key in PKCS #8)", e);
        }
    }
}
