package dev.rekindle.runtime;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.rekindle.catalog.SecretRef;
import dev.rekindle.catalog.kinds.Dataset;
import dev.rekindle.catalog.kinds.Producer;
import dev.rekindle.catalog.kinds.Purge;
import dev.rekindle.catalog.kinds.SourceSpec;
import dev.rekindle.core.FieldDigest;
import dev.rekindle.core.query.Mode;
import dev.rekindle.core.source.Dialect;
import dev.rekindle.core.source.NeverStore;
import dev.rekindle.core.source.SourceUrl;
import dev.rekindle.core.tracking.Tracking;
import dev.rekindle.engine.TrackedSource;
import dev.rekindle.sources.SourceSettings;
import dev.rekindle.sources.wire.Address;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A source as it is in force: its entity laid over its configuration.
 *
 * @param identity as {@link TrackedSource#identity}
 * @param off it gets no background work
 * @param purge the latest, if there has been one
 * @param dataset its definition, if it is one and not a database
 */
public record SourceDefinition(
        SourceSettings settings,
        String identity,
        boolean off,
        @Nullable Purge purge,
        Tracking tracking,
        List<Producer> producers,
        @Nullable Dataset dataset) {
    private static final int IDENTITY_LENGTH = 24;
    /** Each uses every core and its own memory, so few run at once, and the others wait longer. */
    private static final int DATASET_QUERIES = 3;

    private static final Duration DATASET_WAIT = Duration.ofSeconds(30);

    /** Equal for equal references, so that an edit to other fields renews no connection. */
    private record Referenced(SecretRef reference) implements Supplier<String> {
        @Override
        public String get() {
            return reference.read();
        }
    }

    static Address withPassword(Address address, @Nullable SecretRef password) {
        return password == null ? address : new Address(address.url(), new Referenced(password));
    }

    /** Empty if neither gives a URL. */
    static Optional<SourceDefinition> of(
            String name,
            SourceSpec spec,
            @Nullable SourceSettings configured,
            int maxRowSize,
            @Nullable Purge purge,
            Tracking tracking) {
        List<Address> known =
                configured == null ? List.of() : List.of(configured.address(), configured.captureAddress());
        if (spec.url() == null && known.isEmpty()) {
            return Optional.empty();
        }
        Address address = withPassword(spec.url() == null ? known.get(0) : located(spec.url(), known), spec.password());
        Address capture = address;
        if (spec.captureUrl() != null) {
            capture = located(spec.captureUrl(), Lists.reverse(known));
        } else if (!known.isEmpty()
                && (spec.url() == null
                        || !known.get(1).url().equals(known.get(0).url()))) {
            capture = known.get(1);
        }
        capture = withPassword(
                withPassword(capture, capture.user().equals(address.user()) ? spec.password() : null),
                spec.capturePassword());

        SourceSettings.Pool pool = configured == null ? SourceSettings.Pool.DEFAULT : configured.pool();
        SourceSettings settings = new SourceSettings(
                name,
                address,
                capture,
                requireNonNullElse(
                        spec.stalenessBound(),
                        configured == null ? SourceSettings.DEFAULT_BOUND : configured.stalenessBound()),
                requireNonNullElse(
                        spec.queryTimeout(),
                        configured == null ? SourceSettings.DEFAULT_TIMEOUT : configured.queryTimeout()),
                maxRowSize,
                new SourceSettings.Pool(
                        requireNonNullElse(spec.poolSize(), pool.size()),
                        requireNonNullElse(spec.poolWait(), pool.waitLimit()),
                        requireNonNullElse(spec.poolIdle(), pool.idleLimit()),
                        requireNonNullElse(spec.queueSize(), pool.queue()),
                        requireNonNullElse(spec.backgroundQueries(), pool.background())),
                new NeverStore(Set.copyOf(spec.neverStore())),
                tracking.isStream() ? publication(spec, configured) : null,
                requireNonNullElse(
                        spec.replicaWait(),
                        configured == null ? SourceSettings.DEFAULT_REPLICA_WAIT : configured.replicaWait()));
        return Optional.of(new SourceDefinition(
                settings,
                identity(settings, List.of()),
                spec.mode() == Mode.OFF,
                purge,
                tracking,
                spec.producers(),
                null));
    }

    /** The tables that it declares are part of its identity, since they answer queries before anything is published. */
    static SourceDefinition of(String name, Dataset dataset, int maxRowSize, @Nullable Purge purge) {
        Address address = Address.of(new SourceUrl(Dialect.DUCKDB, "", 0, "dataset " + name, "", "", Map.of()));
        SourceSettings.Pool usual = SourceSettings.Pool.DEFAULT;
        SourceSettings settings = new SourceSettings(
                name,
                address,
                address,
                requireNonNullElse(dataset.stalenessBound(), SourceSettings.DEFAULT_BOUND),
                requireNonNullElse(dataset.queryTimeout(), SourceSettings.DEFAULT_TIMEOUT),
                maxRowSize,
                new SourceSettings.Pool(
                        requireNonNullElse(dataset.poolSize(), DATASET_QUERIES),
                        DATASET_WAIT,
                        usual.idleLimit(),
                        usual.queue(),
                        1));
        String identity = identity(settings, List.of(new TreeMap<>(dataset.shapes()).toString()));
        return new SourceDefinition(
                settings, identity, dataset.mode() == Mode.OFF, purge, Tracking.PUBLISHES, List.of(), dataset);
    }

    public String name() {
        return settings.name();
    }

    /** Marks the query log, so that what was logged before a purge or a new identity is not taken up after it. */
    public String edition() {
        return identity + (purge == null ? "" : purge.id());
    }

    private static @Nullable String publication(SourceSpec spec, @Nullable SourceSettings configured) {
        return spec.publication() != null || configured == null ? spec.publication() : configured.publication();
    }

    /** A configured password goes only to the host, port and user that it was configured for. */
    private static Address located(String text, List<Address> configured) {
        SourceUrl url = SourceUrl.parse(text);
        return configured.stream()
                .filter(known -> known.url().isSameLoginAs(url))
                .findFirst()
                .map(known -> new Address(url, known.secret()))
                .orElseGet(() -> Address.of(url));
    }

    private static String identity(SourceSettings settings, List<String> more) {
        Address address = settings.address();
        return new FieldDigest()
                .texts(ImmutableList.<String>builder()
                        .add(settings.name())
                        .addAll(address.url().place())
                        .addAll(more)
                        .build())
                .number(address.port())
                .text(settings.storageTerms())
                .hash()
                .toString()
                .substring(0, IDENTITY_LENGTH);
    }
}
