package dev.rekindle.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.factories.DefaultJWSSignerFactory;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.KeyType;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;

/** An OIDC issuer on loopback: a discovery document, public keys, and tokens that are really signed. */
public final class Issuer implements AutoCloseable {
    public static final String AUDIENCE = "rekindle";

    private final HttpServer server;
    private final String url;
    private final AtomicInteger keyFetches = new AtomicInteger();
    private volatile JWK key = Unchecked.get(
            () -> new RSAKeyGenerator(2048).keyIDFromThumbprint(true).generate());

    private Issuer(HttpServer server, String origin) {
        this.server = server;
        this.url = origin + ":" + server.getAddress().getPort();
        server.createContext(
                "/.well-known/openid-configuration",
                exchange -> reply(exchange, Json.write(Map.of("issuer", url, "jwks_uri", url + "/keys"))));
        server.createContext("/keys", exchange -> {
            keyFetches.incrementAndGet();
            reply(exchange, new JWKSet(key).toString());
        });
        server.start();
    }

    public static Issuer start() {
        return new Issuer(Unchecked.get(() -> HttpServer.create(anyPort(), 0)), "http://127.0.0.1");
    }

    /** As {@code https://localhost}. */
    public static Issuer start(Authority.Issued certificate) {
        HttpsServer server = Unchecked.get(() -> HttpsServer.create(anyPort(), 0));
        server.setHttpsConfigurator(new HttpsConfigurator(certificate.serverContext()));
        return new Issuer(server, "https://localhost");
    }

    public String url() {
        return url;
    }

    public JWK key() {
        return key;
    }

    public int keyFetches() {
        return keyFetches.get();
    }

    /** Withdraws its key for a new one, on an elliptic curve. */
    public void rotate() {
        key = Unchecked.get(
                () -> new ECKeyGenerator(Curve.P_256).keyIDFromThumbprint(true).generate());
    }

    /** Those of a good token that lasts a day. */
    public JWTClaimsSet.Builder claims(String subject) {
        return new JWTClaimsSet.Builder()
                .issuer(url)
                .audience(AUDIENCE)
                .subject(subject)
                .jwtID(UUID.randomUUID().toString())
                .expirationTime(Date.from(Instant.now().plus(Duration.ofDays(1))));
    }

    public String sign(JWTClaimsSet.Builder claims) {
        return sign(claims, key, key.getKeyID());
    }

    public static String sign(JWTClaimsSet.Builder claims, JWK key, String keyId) {
        JWSAlgorithm algorithm = key.getKeyType().equals(KeyType.RSA)
                ? JWSAlgorithm.RS256
                : key.getKeyType().equals(KeyType.EC) ? JWSAlgorithm.ES256 : JWSAlgorithm.HS256;
        SignedJWT token =
                new SignedJWT(new JWSHeader.Builder(algorithm).keyID(keyId).build(), claims.build());
        Unchecked.run(() -> token.sign(new DefaultJWSSignerFactory().createJWSSigner(key, algorithm)));
        return token.serialize();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private static InetSocketAddress anyPort() {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    }

    private static void reply(HttpExchange exchange, String json) throws IOException {
        try (exchange) {
            byte[] body = json.getBytes(UTF_8);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
