package dev.rekindle.catalog.kinds;

import dev.rekindle.catalog.InvalidFieldException;
import dev.rekindle.core.Hosts;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An issuer of signed tokens. A claim is given by its name, or by a path such as {@code realm_access.roles}.
 *
 * @param audience a token must be meant for one of these
 * @param jwksUrl where the keys are, if not where the issuer's discovery document says
 * @param caFile the authorities to trust instead of the JVM's, in PEM
 * @param attributes the claim that gives each attribute
 */
public record Oidc(
        String issuer,
        List<String> audience,
        @Nullable String jwksUrl,
        @Nullable String caFile,
        @Nullable String userClaim,
        @Nullable String groupsClaim,
        Map<String, String> attributes) {
    /** Whether keys from there cannot be replaced on their way. */
    public static boolean isProtected(String url) {
        try {
            URI uri = new URI(url);
            return uri.getHost() != null
                    && uri.getUserInfo() == null
                    && ("https".equals(uri.getScheme())
                            || ("http".equals(uri.getScheme()) && Hosts.isLoopback(uri.getHost())));
        } catch (URISyntaxException e) {
            return false;
        }
    }

    void check() {
        InvalidFieldException.require(
                !audience.isEmpty() && audience.stream().noneMatch(String::isBlank),
                "oidc.audience",
                "Name the audience, or tokens meant for any other application would be accepted.");
        InvalidFieldException.require(
                isProtected(jwksUrl == null ? issuer : jwksUrl),
                jwksUrl == null ? "oidc.issuer" : "oidc.jwksUrl",
                "It must be an https URL without a user, or an http one on loopback.");
    }
}
