package dev.rekindle.testkit;

import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;

/** A throwaway certificate authority. Its files are PEM, private to their owner, and go when it is closed. */
public final class Authority implements AutoCloseable {
    private static final Duration VALIDITY = Duration.ofDays(2);

    private final Scratch scratch = Scratch.create("authority");
    private final Cleanup cleanup = Cleanup.register(scratch::close);
    private final X500Name name = new X500Name("CN=Test authority " + UUID.randomUUID());
    private final KeyPair keys = newKeys();
    private final X509Certificate root = sign(name, keys, List.of());
    private final Path file = pem("CERTIFICATE", Unchecked.get(root::getEncoded));

    /** A certificate and its PKCS #8 key, as files and as the context of a server that presents them. */
    public record Issued(Path certificate, Path key, SSLContext serverContext) {
        /** Both in one file, as Kafka reads them. */
        public Path combined() {
            return Unchecked.get(() -> Files.writeString(
                    Files.createTempFile(key.getParent(), "tls", ".pem"),
                    Files.readString(key) + Files.readString(certificate)));
        }
    }

    /** The certificate for clients to trust. */
    public Path file() {
        return file;
    }

    /** Trusts this authority alone. */
    public SSLContext clientContext() {
        return Unchecked.get(() -> {
            KeyStore store = emptyStore();
            store.setCertificateEntry("root", root);
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(store);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        });
    }

    /** For host names or IP addresses. The first is also the common name. */
    public Issued issue(String... hosts) {
        KeyPair subject = newKeys();
        X509Certificate certificate = sign(new X500Name("CN=" + hosts[0]), subject, List.of(hosts));
        return Unchecked.get(() -> {
            KeyStore store = emptyStore();
            store.setKeyEntry("server", subject.getPrivate(), new char[0], new Certificate[] {certificate});
            KeyManagerFactory key = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            key.init(store, new char[0]);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(key.getKeyManagers(), null, null);
            return new Issued(
                    pem("CERTIFICATE", certificate.getEncoded()),
                    pem("PRIVATE KEY", subject.getPrivate().getEncoded()),
                    context);
        });
    }

    @Override
    public void close() {
        cleanup.run();
    }

    /** With no hosts, the certificate is an authority's. */
    private X509Certificate sign(X500Name subject, KeyPair subjectKeys, List<String> hosts) {
        return Unchecked.get(() -> {
            Instant now = Instant.now();
            X509v3CertificateBuilder builder = new JcaX509v3CertificateBuilder(
                            name,
                            BigInteger.valueOf(ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE)),
                            Date.from(now.minus(VALIDITY)),
                            Date.from(now.plus(VALIDITY)),
                            subject,
                            subjectKeys.getPublic())
                    .addExtension(Extension.basicConstraints, true, new BasicConstraints(hosts.isEmpty()));
            if (!hosts.isEmpty()) {
                GeneralName[] names = hosts.stream()
                        .map(host -> new GeneralName(
                                IPAddress.isValid(host) ? GeneralName.iPAddress : GeneralName.dNSName, host))
                        .toArray(GeneralName[]::new);
                builder.addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names));
            }
            return new JcaX509CertificateConverter()
                    .getCertificate(
                            builder.build(new JcaContentSignerBuilder("SHA256withRSA").build(keys.getPrivate())));
        });
    }

    private Path pem(String label, byte[] content) {
        String text = "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
                .formatted(label, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content));
        return Unchecked.get(() -> Files.writeString(Files.createTempFile(scratch.path(), "tls", ".pem"), text));
    }

    private static KeyPair newKeys() {
        return Unchecked.get(() -> {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
            generator.initialize(2048);
            return generator.generateKeyPair();
        });
    }

    private static KeyStore emptyStore() {
        return Unchecked.get(() -> {
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            return store;
        });
    }
}
