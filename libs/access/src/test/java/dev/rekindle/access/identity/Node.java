package dev.rekindle.access.identity;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.rekindle.access.Principal;
import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Change;
import dev.rekindle.catalog.Definitions;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.Kind;
import dev.rekindle.catalog.Spec;
import dev.rekindle.catalog.kinds.User;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/** One node's identities, over a catalog in memory and a clock that the test moves. */
final class Node implements Definitions {
    static final String ADMIN_TOKEN = "the configured token";

    volatile Instant now = Instant.now();
    volatile boolean isConfirmed = true;
    final Clock clock = new Clock() {
        @Override
        public Instant instant() {
            return now;
        }

        @Override
        public ZoneId getZone() {
            return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
            throw new UnsupportedOperationException();
        }
    };
    final Identities identities = new Identities(ADMIN_TOKEN, this, clock);
    final ApiTokens tokens = new ApiTokens(this, clock);

    private volatile Catalog catalog = Catalog.EMPTY;

    static User local(String... groups) {
        return new User(false, false, List.of(groups), Map.of());
    }

    static User of(String provider, boolean administrator, boolean disabled, String... groups) {
        return new User(administrator, disabled, List.of(groups), Map.of(), provider, null, null);
    }

    static void assertRefused(ErrorCode code, String message, Runnable attempt) {
        RekindleException refusal =
                RekindleException.of(requireNonNull(catchThrowable(attempt::run), "It was not refused."));
        assertThat(refusal).hasMessageContaining(message);
        assertThat(refusal.code()).isEqualTo(code);
    }

    static void assertRefused(String message, Runnable attempt) {
        assertRefused(ErrorCode.UNAUTHENTICATED, message, attempt);
    }

    <S extends Spec> void put(Kind<S> kind, String name, S spec) {
        change("test", latest -> Change.put(Entity.of(kind, name, spec))).join();
    }

    void delete(Kind<?> kind, String name) {
        change("test", latest -> Change.delete(kind.id(name))).join();
    }

    void pass(Duration time) {
        now = now.plus(time);
    }

    String tokenFor(String user) {
        return tokens.issue("test", List.of(user), ApiTokens.DEFAULT_LIFE, null)
                .join()
                .get(0)
                .token();
    }

    Principal who(String token) {
        return identities.byToken(token).join().principal(catalog);
    }

    Principal who(String user, String password) {
        return identities.byPassword(user, password).join().principal(catalog);
    }

    @Override
    public Catalog current() {
        return catalog;
    }

    @Override
    public Catalog confirmed() {
        if (!isConfirmed) {
            throw new RekindleException(ErrorCode.RIGHTS_UNCONFIRMED, "The lease has run out.");
        }
        return catalog;
    }

    @Override
    public void watch(Consumer<Catalog> watcher) {
        throw new UnsupportedOperationException();
    }

    @Override
    public synchronized CompletableFuture<Catalog> change(String actor, Function<Catalog, Change> edit) {
        return completedFuture(catalog).thenApply(edit).thenApply(change -> {
            if (!change.equals(Change.NONE)) {
                long revision = catalog.revision() + 1;
                List<Entity<?>> puts = change.puts().stream()
                        .<Entity<?>>map(entity -> at(revision, entity))
                        .toList();
                Catalog next = catalog.with(revision, new Change(puts, change.deletes()));
                puts.forEach(entity -> entity.spec().check(entity.name(), next));
                catalog = next;
            }
            return catalog;
        });
    }

    private static <S extends Spec> Entity<S> at(long version, Entity<S> entity) {
        return new Entity<>(
                entity.kind(),
                entity.name(),
                version,
                entity.folder(),
                entity.description(),
                entity.properties(),
                entity.spec());
    }
}
