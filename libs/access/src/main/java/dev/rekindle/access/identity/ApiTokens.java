package dev.rekindle.access.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.hash.Hashing;
import dev.rekindle.access.Login;
import dev.rekindle.access.Principal;
import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Change;
import dev.rekindle.catalog.Definitions;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.Properties;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.catalog.kinds.Token;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Makes and checks API tokens. A token's text is {@code rkt_NAME_SECRET}, where the name is its entity's. The secret has
 * 192 random bits, so a fast hash without salt is enough.
 */
public final class ApiTokens {
    public static final Duration DEFAULT_LIFE = Duration.ofDays(90);
    public static final Duration MAX_LIFE = Duration.ofDays(3650);

    private static final String PREFIX = "rkt_";
    private static final int NAME_BYTES = 10;
    private static final int SECRET_BYTES = 24;
    private static final int NAME_END = PREFIX.length() + 2 * NAME_BYTES;
    private static final int LENGTH = NAME_END + 1 + 2 * SECRET_BYTES;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Definitions definitions;
    private final Clock clock;

    /** The only time that a token's text is known. */
    public record Issued(String name, String user, String token, Instant expiresAt) {
        @Override
        public String toString() {
            return "Token/" + name;
        }
    }

    public ApiTokens(Definitions definitions, Clock clock) {
        this.definitions = definitions;
        this.clock = clock;
    }

    /** One token for each of the users, in their order, or none at all. */
    public CompletableFuture<List<Issued>> issue(
            String actor, List<String> users, Duration life, @Nullable String description) {
        if (life.compareTo(Duration.ofSeconds(1)) < 0 || life.compareTo(MAX_LIFE) > 0) {
            throw new RekindleException(
                    ErrorCode.INVALID_REQUEST, "A token must expire in 1s to %dd.".formatted(MAX_LIFE.toDays()));
        }
        Instant expiresAt = clock.instant().plus(life).truncatedTo(ChronoUnit.MILLIS);
        return CompletableFuture.supplyAsync(
                        () -> users.stream().map(user -> draw(user, expiresAt)).toList())
                .thenCompose(issued -> definitions
                        .change(actor, catalog -> stored(issued, description, catalog))
                        .thenApply(changed -> issued));
    }

    /** Another's token looks like none, except to an administrator. */
    public CompletableFuture<Catalog> revoke(Principal caller, String name) {
        return definitions.change(
                caller.name(),
                catalog -> catalog.find(Kinds.TOKEN, name)
                        .filter(token -> isVisible(token, caller))
                        .map(token -> Change.delete(token.id()))
                        .orElseThrow(() -> new RekindleException(ErrorCode.NOT_FOUND, "There is no such token.")));
    }

    public static boolean isVisible(Entity<Token> token, Principal caller) {
        return caller.administrator() || token.spec().user().equals(caller.name());
    }

    public static boolean resembles(String text) {
        return text.startsWith(PREFIX);
    }

    Login login(String text, Catalog catalog) {
        if (text.length() != LENGTH) {
            throw Refusals.invalidToken();
        }
        String name = text.substring(PREFIX.length(), NAME_END);
        String hash = hash(text);
        Token token = matching(catalog, name, hash);
        return later -> {
            Token now = matching(later, name, hash);
            if (!now.user().equals(token.user())) {
                throw Refusals.invalidToken();
            }
            if (clock.millis() >= now.expiresAt().toEpochMilli()) {
                throw Refusals.expiredToken();
            }
            return Users.require(later, now.user());
        };
    }

    /** The comparison's time can tell only of the hash, which does not lead to the secret. */
    private static Token matching(Catalog catalog, String name, String hash) {
        return catalog.find(Kinds.TOKEN, name)
                .map(Entity::spec)
                .filter(token -> hash.equals(token.hash()))
                .orElseThrow(Refusals::invalidToken);
    }

    private static Change stored(List<Issued> issued, @Nullable String description, Catalog catalog) {
        List<Entity<?>> tokens = new ArrayList<>();
        for (Issued one : issued) {
            if (catalog.find(Kinds.USER, one.user()).isEmpty()) {
                throw new RekindleException(
                        ErrorCode.NOT_FOUND,
                        "There is no User \"%s\". Define it first.".formatted(Ascii.truncate(one.user(), 80, "...")));
            }
            Token token = new Token(one.user(), one.expiresAt(), hash(one.token()));
            tokens.add(new Entity<>(Kinds.TOKEN, one.name(), 0, null, description, Properties.NONE, token));
        }
        return new Change(tokens, List.of());
    }

    private static Issued draw(String user, Instant expiresAt) {
        String name = random(NAME_BYTES);
        return new Issued(name, user, PREFIX + name + "_" + random(SECRET_BYTES), expiresAt);
    }

    private static String random(int length) {
        byte[] bytes = new byte[length];
        RANDOM.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }

    private static String hash(String text) {
        return Hashing.sha256().hashString(text, UTF_8).toString();
    }
}
