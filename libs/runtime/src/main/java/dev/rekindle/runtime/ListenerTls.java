package dev.rekindle.runtime;

import dev.rekindle.core.Hosts;
import io.quarkus.runtime.Startup;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.quarkus.tls.TlsConfiguration;
import io.quarkus.tls.TlsConfigurationRegistry;
import io.vertx.core.Vertx;
import jakarta.inject.Singleton;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.util.Collections;
import java.util.Optional;
import javax.net.ssl.X509KeyManager;

/**
 * The key material of every listener, which is the default configuration in Quarkus's {@link TlsConfigurationRegistry}.
 * When its files change, Quarkus fires a {@link io.quarkus.tls.CertificateUpdatedEvent}: a listener of our own then
 * passes {@link TlsConfiguration#getSSLOptions} to its server's {@code updateSSLOptions}.
 */
@Startup
@Singleton
public class ListenerTls {
    private final Optional<TlsConfiguration> configuration;
    private final boolean behindProxy;

    ListenerTls(TlsConfigurationRegistry registry, RekindleConfig config, Vertx vertx) throws Exception {
        this.configuration = registry.getDefault().filter(tls -> tls.getKeyStoreOptions() != null);
        this.behindProxy = config.tls().behindProxy();
        if (config.tls().cert().isPresent()) {
            TlsConfiguration tls = configuration.orElseThrow();
            requirePair(tls.getKeyStore(), (X509KeyManager)
                    tls.getKeyStoreOptions().getKeyManagerFactory(vertx).getKeyManagers()[0]);
        }
    }

    /** Empty when TLS is off. Otherwise a listener must take no credentials without it. */
    public Optional<TlsConfiguration> configuration() {
        return configuration;
    }

    /** Call it before listening for credentials without TLS. It refuses, unless they would stay off the network. */
    public void permitCleartext(String host) {
        if (!behindProxy && !Hosts.isLoopback(host)) {
            throw new ConfigurationException("""
                    Listening on %s without TLS would take credentials in clear. Set rekindle.tls.cert and \
                    rekindle.tls.key (--tls-cert and --tls-key), or rekindle.tls.behind-proxy=true if a proxy in \
                    front terminates TLS.""".formatted(host));
        }
    }

    /** With the wrong key a server starts, and then fails every handshake. */
    private static void requirePair(KeyStore store, X509KeyManager keys) throws GeneralSecurityException {
        for (String alias : Collections.list(store.aliases())) {
            PrivateKey key = keys.getPrivateKey(alias);
            if (key != null) {
                Signature signature =
                        Signature.getInstance(key.getAlgorithm().equals("EC") ? "SHA256withECDSA" : "SHA256withRSA");
                signature.initSign(key);
                byte[] signed = signature.sign();
                signature.initVerify(store.getCertificate(alias).getPublicKey());
                if (!signature.verify(signed)) {
                    throw new ConfigurationException("rekindle.tls.key is not the key of rekindle.tls.cert.");
                }
            }
        }
    }
}
