package cuzk4j.fetch;

import com.google.common.base.Splitter;
import cuzk4j.command.terminal.CommandFailure;
import cuzk4j.support.IoText;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/**
 * The certificate authorities that curl would trust on this host. A package's own Java runtime knows none that the
 * operator has added, such as that of a proxy which inspects TLS.
 */
final class Authorities {
    /** Debian's, Red Hat's and SUSE's. */
    private static final List<String> BUNDLES =
            List.of("/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem");

    private Authorities() {}

    static X509TrustManager trustedBy(Map<String, String> environment) throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        for (Path file : files(environment)) {
            for (Certificate certificate : read(file)) {
                store.setCertificateEntry(Integer.toString(store.size()), certificate);
            }
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        // A host with no authorities of its own, such as a bare container, gets the runtime's.
        factory.init(store.size() == 0 ? null : store);
        return (X509TrustManager) factory.getTrustManagers()[0];
    }

    private static List<Path> files(Map<String, String> environment) throws IOException {
        String curls = environment.getOrDefault("CURL_CA_BUNDLE", "");
        if (!curls.isEmpty()) {
            return List.of(Path.of(curls));
        }
        List<Path> files = new ArrayList<>();
        String named = environment.getOrDefault("SSL_CERT_FILE", "");
        if (named.isEmpty()) {
            BUNDLES.stream().map(Path::of).filter(Files::isReadable).findFirst().ifPresent(files::add);
        } else {
            files.add(Path.of(named));
        }
        for (String directory : Splitter.on(':').split(environment.getOrDefault("SSL_CERT_DIR", ""))) {
            if (!directory.isEmpty() && Files.isDirectory(Path.of(directory))) {
                // OpenSSL reads only the files that are named after a hash.
                try (Stream<Path> all = Files.list(Path.of(directory))) {
                    all.filter(file -> file.toString().matches(".*/\\p{XDigit}{8}\\.\\d+") && Files.isReadable(file))
                            .forEach(files::add);
                }
            }
        }
        return files;
    }

    private static Collection<? extends Certificate> read(Path file) {
        String problem = "cannot read the certificate authorities in " + file + ": ";
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
            Collection<? extends Certificate> found =
                    CertificateFactory.getInstance("X.509").generateCertificates(in);
            if (found.isEmpty()) {
                throw new CommandFailure(problem + "it holds none");
            }
            return found;
        } catch (IOException e) {
            throw new CommandFailure(problem + IoText.reason(e), e);
        } catch (CertificateException e) {
            throw new CommandFailure(problem + e.getMessage(), e);
        }
    }
}
