package dev.rekindle.cluster.infinispan;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.base.Preconditions;
import com.google.common.primitives.Bytes;
import dev.rekindle.cluster.Deployment;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.NamedParameterSpec;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.security.auth.x500.X500Principal;

/**
 * The TLS identity that a deployment's processes share. Each derives the same key and certificate from the secret, and
 * trusts that certificate alone. So there is nothing to issue, hand out or renew, and no clock is consulted.
 */
final class PeerIdentity {
    private static final String ALGORITHM = "Ed25519";
    private static final int INTEGER = 0x02;
    private static final int BIT_STRING = 0x03;
    private static final int OBJECT_ID = 0x06;
    private static final int UTC_TIME = 0x17;
    private static final int GENERALIZED_TIME = 0x18;
    private static final int SEQUENCE = 0x30;

    private PeerIdentity() {}

    static SSLContext of(Deployment deployment) throws GeneralSecurityException, IOException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance(ALGORITHM, "SunEC");
        generator.initialize(
                NamedParameterSpec.ED25519, new Seed(deployment.key(ALGORITHM).getEncoded()));
        KeyPair keys = generator.generateKeyPair();

        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setKeyEntry("peer", keys.getPrivate(), new char[0], new Certificate[] {selfSigned(keys)});
        KeyManagerFactory own = KeyManagerFactory.getInstance("SunX509");
        own.init(store, new char[0]);
        TrustManagerFactory trusted = TrustManagerFactory.getInstance("PKIX");
        trusted.init(store);
        SSLContext context = SSLContext.getInstance("TLSv1.3");
        context.init(own.getKeyManagers(), trusted.getTrustManagers(), null);
        return context;
    }

    /** The least that RFC 5280 allows. The JDK reads certificates, but has no public way to make one. */
    private static Certificate selfSigned(KeyPair keys) throws GeneralSecurityException {
        byte[] algorithm = der(SEQUENCE, der(OBJECT_ID, new byte[] {43, 101, 112}));
        byte[] name = new X500Principal("CN=rekindle").getEncoded();
        byte[] always = der(
                SEQUENCE,
                der(UTC_TIME, "700101000000Z".getBytes(US_ASCII)),
                der(GENERALIZED_TIME, "99991231235959Z".getBytes(US_ASCII)));
        byte[] serial = der(INTEGER, new byte[] {1});
        byte[] body = der(
                SEQUENCE,
                serial,
                algorithm,
                name,
                always,
                name,
                keys.getPublic().getEncoded());

        Signature signature = Signature.getInstance(ALGORITHM);
        signature.initSign(keys.getPrivate());
        signature.update(body);
        byte[] certificate = der(SEQUENCE, body, algorithm, der(BIT_STRING, new byte[] {0}, signature.sign()));
        return CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(certificate));
    }

    private static byte[] der(int tag, byte[]... parts) {
        byte[] content = Bytes.concat(parts);
        Preconditions.checkArgument(content.length < 256);
        byte[] length = content.length < 128
                ? new byte[] {(byte) content.length}
                : new byte[] {(byte) 0x81, (byte) content.length};
        return Bytes.concat(new byte[] {(byte) tag}, length, content);
    }

    /** An Ed25519 private key is the 32 bytes that its generator draws. */
    private static final class Seed extends SecureRandom {
        private static final long serialVersionUID = 1;

        private final byte[] key;

        Seed(byte[] key) {
            this.key = key;
        }

        @Override
        public void nextBytes(byte[] drawn) {
            Preconditions.checkArgument(drawn.length == key.length);
            System.arraycopy(key, 0, drawn, 0, key.length);
        }
    }
}
