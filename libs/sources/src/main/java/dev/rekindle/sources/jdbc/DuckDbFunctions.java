package dev.rekindle.sources.jdbc;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import dev.rekindle.sql.Words;
import dev.rekindle.sql.dialect.Dictionary.Behaviour;
import dev.rekindle.sql.dialect.Named;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What DuckDB's functions do, from its own list of them. A macro is as its body is. */
final class DuckDbFunctions {
    private static final String BUILT_IN = """
            select lower(function_name), function_type, stability from system.main.duckdb_functions()
            where internal and function_type in ('scalar', 'aggregate', 'window')""";
    private static final String MACROS = """
            select lower(function_name), if(function_type = 'macro', 'select ', '') || macro_definition
            from system.main.duckdb_functions() where internal = %s and function_type in ('macro', 'table_macro')""";
    /** The list leaves these out, or does not say enough of them. */
    private static final Map<String, Behaviour> CORRECTIONS = Stream.of(
                    Maps.toMap(Words.of("date"), name -> Behaviour.SCALAR),
                    Maps.toMap(Words.of("""
                            cume_dist dense_rank fill first_value generate_series json_each json_tree lag last_value lead
                            nth_value ntile percent_rank range rank rank_dense row_number unlist unnest"""), name -> Behaviour.PURE),
                    Maps.toMap(Words.of("""
                            age current_date current_localtime current_localtimestamp get_current_time get_current_timestamp
                            now today transaction_timestamp"""), name -> Behaviour.CLOCK),
                    Maps.toMap(Words.of("gen_random_uuid random uuid uuidv4 uuidv7"), name -> Behaviour.CHANCE),
                    Maps.toMap(Words.of("""
                            parquet_scan read_blob read_csv read_csv_auto read_json read_json_auto read_ndjson read_parquet
                            read_text"""), name -> Behaviour.READS_FILES),
                    Maps.toMap(Words.of("current_setting getvariable json_serialize_plan"), name -> Behaviour.UNKNOWN))
            .flatMap(part -> part.entrySet().stream())
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

    /** The same in every database, and slow to list. */
    private static volatile @Nullable BuiltIns builtIns;

    private final DuckDbSession session;
    private final Map<String, Behaviour> known = new HashMap<>();
    private @Nullable ListMultimap<String, String> usersMacros;

    private record BuiltIns(Map<String, Behaviour> functions, ListMultimap<String, String> macros) {}

    DuckDbFunctions(DuckDbSession session) {
        this.session = session;
    }

    static ListMultimap<String, String> macros(DuckDbSession session, boolean builtIn) throws SQLException {
        return session.rows(MACROS.formatted(builtIn)).stream()
                .collect(ImmutableListMultimap.toImmutableListMultimap(row -> row.get(0), row -> row.get(1)));
    }

    Behaviour behaviourOf(String name) throws SQLException {
        Behaviour found = known.get(name);
        if (found == null) {
            // A macro may come back to its own name.
            known.put(name, Behaviour.UNKNOWN);
            found = derive(name);
            known.put(name, found);
        }
        return found;
    }

    private Behaviour derive(String name) throws SQLException {
        if (usersMacros == null) {
            usersMacros = session.macros();
        }
        BuiltIns listed = builtIns();
        Behaviour own = listed.functions().get(name);
        List<String> bodies = new ArrayList<>(usersMacros.get(name));
        bodies.addAll(listed.macros().get(name));
        if (bodies.isEmpty()) {
            return Objects.requireNonNullElse(own, Behaviour.UNKNOWN);
        }
        Behaviour worst = Comparators.max(Behaviour.PURE, Objects.requireNonNullElse(own, Behaviour.PURE));
        for (String body : bodies) {
            Named named = session.namedIn(body);
            if (!named.relations().isEmpty() || !named.maybe().isEmpty()) {
                return Behaviour.UNKNOWN;
            }
            for (String called : named.functions()) {
                Behaviour next = behaviourOf(called);
                worst = Comparators.max(worst, next == Behaviour.READS_FILES ? Behaviour.UNKNOWN : next);
            }
        }
        return worst;
    }

    private BuiltIns builtIns() throws SQLException {
        BuiltIns listed = builtIns;
        if (listed == null) {
            Map<String, Behaviour> functions = new HashMap<>();
            for (List<String> row : session.rows(BUILT_IN)) {
                Behaviour behaviour =
                        !row.get(2).equals("CONSISTENT") && !row.get(2).isEmpty()
                                ? Behaviour.UNKNOWN
                                : row.get(1).equals("scalar") ? Behaviour.SCALAR : Behaviour.AGGREGATE;
                functions.merge(row.get(0), behaviour, Comparators::max);
            }
            functions.putAll(CORRECTIONS);
            listed = new BuiltIns(functions, macros(session, true));
            builtIns = listed;
        }
        return listed;
    }
}
