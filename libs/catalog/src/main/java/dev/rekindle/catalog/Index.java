package dev.rekindle.catalog;

import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Something worked out from entities, which a {@link Catalog} keeps until one of those kinds changes. Keep each in a
 * constant: it is known by its identity. It must hold on to no catalog, since it outlives the one that it was built from.
 */
public final class Index<T> {
    final Set<String> kinds;
    final Function<Catalog, T> builder;

    public Index(Function<Catalog, T> builder, Kind<?>... from) {
        this.builder = builder;
        this.kinds = Stream.of(from).map(Kind::name).collect(Collectors.toUnmodifiableSet());
    }
}
