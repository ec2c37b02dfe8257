package dev.rekindle.access.identity;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Ticker;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.RateLimiter;
import com.unboundid.ldap.sdk.LDAPException;
import dev.rekindle.access.Login;
import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Change;
import dev.rekindle.catalog.Definitions;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.catalog.kinds.Ldap;
import dev.rekindle.catalog.kinds.Provider;
import dev.rekindle.catalog.kinds.User;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Signs in the users of one version of an LDAP provider, and brings each one's entity up to date as it does. */
final class DirectoryPasswords {
    private static final Logger LOG = LoggerFactory.getLogger(DirectoryPasswords.class);
    private static final Duration USUALLY_REMEMBERED = Duration.ofMinutes(1);
    private static final int MAX_LENGTH = 1024;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Entity<Provider> provider;
    private final Ldap ldap;
    private final Definitions definitions;
    private final byte[] salt = new byte[32];
    private final Workers workers = new Workers("ldap", 8);
    private final RateLimiter warnings = RateLimiter.create(0.2);
    private final Attempts byName;

    /** The directory may take more spellings as one name than {@link People#folded} does. */
    private final Attempts byEntry;

    private final Cache<HashCode, Login> remembered;

    /** Requests that come together share one bind. */
    private final Map<HashCode, CompletableFuture<Login>> pending = new ConcurrentHashMap<>();

    DirectoryPasswords(Entity<Provider> provider, Definitions definitions, Clock clock) {
        this.provider = provider;
        this.ldap = requireNonNull(provider.spec().ldap());
        this.definitions = definitions;
        RANDOM.nextBytes(salt);
        Ticker ticker = () -> TimeUnit.MILLISECONDS.toNanos(clock.millis());
        this.byName = new Attempts(ticker);
        this.byEntry = new Attempts(ticker);
        this.remembered = Caffeine.newBuilder()
                .ticker(ticker)
                .maximumSize(100_000)
                .expireAfterWrite(requireNonNullElse(ldap.rememberFor(), USUALLY_REMEMBERED))
                .build();
    }

    CompletableFuture<Login> login(String user, String password) {
        String prefix = provider.spec().userName("");
        // To a directory, an empty password asks for an anonymous bind, which succeeds.
        if (password.isEmpty()
                || password.length() > MAX_LENGTH
                || user.length() > MAX_LENGTH
                || user.length() == prefix.length()
                || !user.startsWith(prefix)) {
            throw Refusals.wrongPassword();
        }
        String account = People.folded(user);
        // Before the memory too, or that would answer guesses without limit.
        byName.requireLeft(account);
        HashCode key = Hashing.sha256()
                .newHasher()
                .putBytes(salt)
                .putInt(user.length())
                .putUnencodedChars(user)
                .putUnencodedChars(password)
                .hash();
        Login known = remembered.getIfPresent(key);
        if (known != null) {
            return completedFuture(known);
        }
        CompletableFuture<Login> shared = pending.compute(
                key,
                (unused, running) -> running != null && !running.isDone()
                        ? running
                        : attempt(key, account, user.substring(prefix.length()), password));
        shared.whenComplete((login, failure) -> pending.remove(key, shared));
        return shared.copy();
    }

    private CompletableFuture<Login> attempt(HashCode key, String account, String name, String password) {
        Login justAccepted = remembered.getIfPresent(key);
        if (justAccepted != null) {
            return completedFuture(justAccepted);
        }
        Runnable giveBack = byName.take(account);
        return workers.run(() -> sync(bind(name, password)))
                .thenCompose(Function.identity())
                .whenComplete((login, failure) -> {
                    if (failure == null) {
                        remembered.put(key, login);
                    }
                    if (failure == null || RekindleException.of(failure).code() != ErrorCode.UNAUTHENTICATED) {
                        giveBack.run();
                    }
                });
    }

    private People.Person bind(String name, String password) {
        try (Directory directory = open()) {
            People.Person person = new People(directory, ldap).find(name).orElseThrow(Refusals::wrongPassword);
            Runnable giveBack = byEntry.take(person.id());
            if (!directory.accepts(person.dn(), password)) {
                throw Refusals.wrongPassword();
            }
            giveBack.run();
            return person;
        } catch (LDAPException e) {
            throw unavailable(e);
        }
    }

    private Directory open() {
        try {
            return Directory.open(ldap);
        } catch (LDAPException | IOException | RekindleException e) {
            throw unavailable(e);
        }
    }

    private CompletableFuture<Login> sync(People.Person person) {
        Catalog known = definitions.confirmed();
        CompletableFuture<Catalog> synced =
                Reconciliation.ofOne(known, provider, person).equals(Change.NONE)
                        ? completedFuture(known)
                        : definitions.change(
                                provider.id().toString(), catalog -> Reconciliation.ofOne(catalog, provider, person));
        return synced.thenApplyAsync(catalog -> loginOf(
                Reconciliation.nameOf(catalog, provider, person).orElseThrow(Refusals::wrongPassword), person.id()));
    }

    private Login loginOf(String name, String id) {
        Providers.Version version = Providers.Version.of(provider);
        return catalog -> {
            version.require(catalog);
            boolean samePerson = catalog.find(Kinds.USER, name)
                    .map(Entity::spec)
                    .filter(user -> version.name().equals(user.provider()))
                    .map(User::directory)
                    .filter(entry -> entry.id().equals(id))
                    .isPresent();
            if (!samePerson) {
                throw Refusals.noUser();
            }
            return Users.require(catalog, name);
        };
    }

    private RekindleException unavailable(Exception cause) {
        if (warnings.tryAcquire()) {
            LOG.warn("{} cannot be asked: {}.", provider.id(), Directory.describe(cause));
        }
        return Refusals.providerUnavailable();
    }
}
