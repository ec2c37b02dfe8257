package dev.rekindle.cache;

import io.quarkus.vertx.http.HttpServerOptionsCustomizer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.OpenSSLEngineOptions;
import io.vertx.core.net.TCPSSLOptions;
import jakarta.inject.Singleton;

/** Has the listeners use BoringSSL where there is a build of it, since the JDK's handshakes take several times as long. */
@Singleton
public class QuickTls implements HttpServerOptionsCustomizer {
    public static void choose(TCPSSLOptions options) {
        if (OpenSSLEngineOptions.isAvailable()) {
            options.setSslEngineOptions(new OpenSSLEngineOptions());
        }
    }

    @Override
    public void customizeHttpsServer(HttpServerOptions options) {
        choose(options);
    }
}
