package dev.rekindle.access.identity;

import static java.util.Objects.requireNonNullElse;

import dev.rekindle.access.Principal;
import dev.rekindle.catalog.kinds.Oidc;
import dev.rekindle.catalog.kinds.Provider;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads who a verified token stands for. */
final class Claims {
    private static final int MAX_NAME = 255;

    private Claims() {}

    /** Never an administrator. */
    static Principal principal(Provider provider, Oidc oidc, Map<String, Object> claims) {
        String userClaim = requireNonNullElse(oidc.userClaim(), "sub");
        if (!(at(claims, userClaim) instanceof String name)
                || name.isBlank()
                || name.length() > MAX_NAME
                || name.chars().anyMatch(Character::isISOControl)) {
            throw Refusals.unauthenticated("The token has no name in its claim \"%s\".".formatted(userClaim));
        }
        // Many issuers let people type in any address.
        if (userClaim.equals("email") && !"true".equals(String.valueOf(claims.get("email_verified")))) {
            throw Refusals.unauthenticated("The token's email address is not verified.");
        }
        List<String> groups = oidc.groupsClaim() == null ? List.of() : values(claims, oidc.groupsClaim());
        Map<String, List<String>> attributes = new HashMap<>();
        oidc.attributes().forEach((attribute, claim) -> attributes.put(attribute, values(claims, claim)));
        attributes.values().removeIf(List::isEmpty);
        return new Principal(
                provider.userName(name),
                false,
                groups.stream().map(provider::groupName).toList(),
                Map.copyOf(attributes));
    }

    /** A claim that cannot be read is refused, since a group that went unseen might be one that is denied. */
    private static List<String> values(Map<String, Object> claims, String path) {
        Object claim = at(claims, path);
        if (claim == null) {
            if (claims.get("_claim_names") instanceof Map<?, ?> elsewhere && elsewhere.containsKey(path)) {
                throw Refusals.unauthenticated("The token only points to its claim \"%s\".".formatted(path));
            }
            return List.of();
        }
        List<String> values = new ArrayList<>();
        for (Object value : claim instanceof List<?> list ? list : List.of(claim)) {
            if (!(value instanceof String || value instanceof Number || value instanceof Boolean)) {
                throw Refusals.unauthenticated("The token's claim \"%s\" is not a list of values.".formatted(path));
            }
            values.add(value.toString());
        }
        return List.copyOf(values);
    }

    /** A name may itself have dots, as a URL does. */
    private static @Nullable Object at(Map<?, ?> object, String path) {
        Object found = object.get(path);
        for (int dot = path.indexOf('.'); found == null && dot >= 0; dot = path.indexOf('.', dot + 1)) {
            if (object.get(path.substring(0, dot)) instanceof Map<?, ?> inner) {
                found = at(inner, path.substring(dot + 1));
            }
        }
        return found;
    }
}
