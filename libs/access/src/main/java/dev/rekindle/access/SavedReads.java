package dev.rekindle.access;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.Kind;
import dev.rekindle.catalog.Properties;
import dev.rekindle.catalog.Spec;
import dev.rekindle.catalog.kinds.Dashboard;
import dev.rekindle.catalog.kinds.Grant;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.catalog.kinds.Parameter;
import dev.rekindle.catalog.kinds.SavedQuery;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.query.Asker;
import dev.rekindle.core.query.Query;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Allows or refuses the running of saved queries and dashboards. One that a caller may not read looks like none. */
public final class SavedReads {
    private static final LoadingCache<SavedQuery, Numbered> NUMBERED =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build(Numbered::of);

    /** A tile that may yet be refused, without harm to the others: {@code permit} then throws. */
    public record Tile(String name, Supplier<Permit> permit) {}

    /** {@code caller} is the assumed identity, if there is one. */
    public record Board(Caller caller, List<Tile> tiles) {
        public Permit permit(String tile) {
            return tiles.stream()
                    .filter(candidate -> candidate.name().equals(tile))
                    .findFirst()
                    .orElseThrow(() -> notFound("tile", tile))
                    .permit()
                    .get();
        }
    }

    private record Numbered(String sql, List<String> names, List<Parameter> parameters, List<Integer> types) {
        static Numbered of(SavedQuery query) {
            List<String> names = query.parameterNames();
            List<Parameter> parameters = names.stream()
                    .map(name -> requireNonNull(query.parameters().get(name)))
                    .toList();
            return new Numbered(
                    query.numberedSql(),
                    names,
                    parameters,
                    List.copyOf(parameters.stream().map(Parameter::oid).toList()));
        }
    }

    private SavedReads() {}

    public static Permit query(Caller login, Invocation asked) {
        Caller caller = login.actingAs(asked.settings());
        Entity<SavedQuery> query = readable(caller, Kinds.QUERY, asked.name());
        requireKnown(asked, query.spec().parameters());
        return permit(
                caller,
                query,
                asked.params(),
                asked,
                null,
                caller.propertiesOf(query.spec().source()));
    }

    public static Board dashboard(Caller login, Invocation asked) {
        Caller caller = login.actingAs(asked.settings());
        Entity<Dashboard> dashboard = readable(caller, Kinds.DASHBOARD, asked.name());
        requireKnown(asked, dashboard.spec().parameters());
        Map<String, List<String>> shared = new HashMap<>();
        dashboard
                .spec()
                .parameters()
                .forEach((name, parameter) -> Optional.ofNullable(
                                parameter.accept(name, asked.params().get(name)))
                        .ifPresent(values -> shared.put(name, values)));
        Lineage lineage = Lineage.of(dashboard, caller.catalog());
        return new Board(
                caller,
                dashboard.spec().tiles().stream()
                        .map(tile -> new Tile(tile.nameOrQuery(), () -> tile(caller, lineage, tile, shared, asked)))
                        .toList());
    }

    /** The query with NULL for every parameter, for the source to judge. */
    public static Query withoutValues(SavedQuery query) {
        Numbered numbered = NUMBERED.get(query);
        List<@Nullable String> nulls = Collections.nCopies(numbered.names().size(), null);
        return new Query(query.source(), numbered.sql(), nulls, Map.of(), numbered.types(), null);
    }

    private static Permit tile(
            Caller caller, Lineage dashboard, Dashboard.Tile tile, Map<String, List<String>> shared, Invocation asked) {
        Entity<SavedQuery> query = caller.catalog()
                .find(Kinds.QUERY, tile.query())
                .filter(found -> caller.principal().administrator() || caller.accessTo(found) != Grant.Access.DENY)
                .orElseThrow(() -> notFound(Kinds.QUERY.name(), tile.query()));
        Map<String, List<String>> values = new HashMap<>(shared);
        values.putAll(tile.values());
        return permit(
                caller,
                query,
                values,
                asked,
                tile.nameOrQuery(),
                dashboard.over(caller.propertiesOf(query.spec().source())));
    }

    private static Permit permit(
            Caller caller,
            Entity<SavedQuery> saved,
            Map<String, List<String>> values,
            Invocation asked,
            @Nullable String tile,
            Properties inherited) {
        Numbered numbered = NUMBERED.get(saved.spec());
        List<@Nullable String> params = new ArrayList<>();
        for (int i = 0; i < numbered.names().size(); i++) {
            String name = numbered.names().get(i);
            params.add(numbered.parameters().get(i).bind(name, values.get(name)));
        }
        Query query =
                new Query(saved.spec().source(), numbered.sql(), params, asked.settings(), numbered.types(), null);
        return caller.restrict(
                query,
                asked.freshness(),
                Lineage.of(saved, caller.catalog()).over(inherited),
                saved.id(),
                new Asker.Saved(asked.name(), tile, asked.params()));
    }

    static <S extends Spec> Entity<S> readable(Caller caller, Kind<S> kind, String name) {
        return caller.catalog().find(kind, name).filter(caller::mayRead).orElseThrow(() -> notFound(kind.name(), name));
    }

    private static void requireKnown(Invocation asked, Map<String, Parameter> parameters) {
        for (String name : asked.params().keySet()) {
            if (!parameters.containsKey(name)) {
                throw new RekindleException(
                        ErrorCode.INVALID_REQUEST,
                        "There is no parameter named \"%s\". The parameters are: %s."
                                .formatted(Caller.shortened(name), new TreeSet<>(parameters.keySet())));
            }
        }
    }

    private static RekindleException notFound(String what, String name) {
        return new RekindleException(
                ErrorCode.NOT_FOUND,
                "There is no %s named \"%s\" that you may run.".formatted(what, Caller.shortened(name)));
    }
}
