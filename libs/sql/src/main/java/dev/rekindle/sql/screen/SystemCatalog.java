package dev.rekindle.sql.screen;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.access.TableRule;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.sql.Token;
import dev.rekindle.sql.Words;
import dev.rekindle.sql.tree.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What everyone may see of PostgreSQL's own relations and settings: definitions, which tools need to browse a schema, and
 * nothing that shows rows, statistics, secrets or other sessions.
 */
public final class SystemCatalog {
    private static final String CATALOG = Expression.Call.BUILT_IN;
    private static final String STANDARD = "information_schema";
    private static final Set<String> DEFINITIONS = Words.of("""
            pg_aggregate pg_am pg_amop pg_amproc pg_attrdef pg_attribute pg_auth_members pg_cast pg_class pg_collation
            pg_constraint pg_conversion pg_database pg_default_acl pg_depend pg_description pg_enum pg_event_trigger
            pg_extension pg_foreign_table pg_group pg_index pg_indexes pg_inherits pg_language pg_matviews pg_namespace
            pg_opclass pg_operator pg_opfamily pg_partitioned_table pg_policies pg_policy pg_proc pg_publication
            pg_publication_namespace pg_publication_rel pg_range pg_rewrite pg_roles pg_rules pg_sequence pg_settings
            pg_shdepend pg_shdescription pg_statistic_ext pg_tables pg_tablespace pg_timezone_abbrevs pg_timezone_names
            pg_trigger pg_ts_config pg_ts_dict pg_ts_parser pg_ts_template pg_type pg_user pg_views""");

    /** The catalog's own views read these, and show nothing secret of them. */
    private static final Set<String> BEHIND_VIEWS = Words.of("pg_authid pg_shadow pg_db_role_setting");

    /** Tools join to these for a table's size, and do without it. */
    private static final Set<String> EMPTIED = Words.of("pg_stat_all_tables pg_stat_user_tables");

    private static final Set<String> SHOWN = Words.of("""
            application_name bytea_output client_encoding datestyle default_transaction_isolation
            default_transaction_read_only extra_float_digits integer_datetimes intervalstyle is_superuser lc_collate
            lc_ctype lc_monetary lc_numeric lc_time max_identifier_length max_index_keys role search_path server_encoding
            server_version server_version_num standard_conforming_strings statement_timeout timezone transaction_isolation
            transaction_read_only transactionisolationlevel""");

    private SystemCatalog() {}

    /** Whether a caller's query may lead here, through views and functions. */
    public static boolean mayBeReached(TableName relation) {
        return mayBeNamed(relation) || (relation.schema().equals(CATALOG) && BEHIND_VIEWS.contains(relation.name()));
    }

    public static RekindleException refusal(TableName relation) {
        return Screen.refusal("Only an administrator may read " + relation + ".");
    }

    static void requireHarmlessShow(List<Token> tokens) {
        String setting = tokens.stream()
                .skip(1)
                .map(token -> Ascii.toLowerCase(requireNonNullElse(token.name(), "?")))
                .collect(joining());
        if (!tokens.get(0).is("show") || !SHOWN.contains(setting)) {
            throw Screen.refusal("Only an administrator may use EXPLAIN, or SHOW for that setting.");
        }
    }

    /** Refuses a relation that may not be named. Some are shown without row counts, or without hidden columns. */
    static Optional<TableRule> ruleFor(TableName relation, Map<TableName, TableRule> rules) {
        if (relation.schema().equals(CATALOG) && EMPTIED.contains(relation.name())) {
            return filter("false");
        }
        if (!mayBeNamed(relation)) {
            throw refusal(relation);
        }
        if (relation.equals(new TableName(CATALOG, "pg_class"))) {
            Map<String, String> counts = Map.of("reltuples", "(-1)::float4", "relpages", "0", "relallvisible", "0");
            return Optional.of(new TableRule(null, counts, Set.of()));
        }
        if (relation.equals(new TableName(STANDARD, "columns"))) {
            return hiddenColumns(rules)
                    .flatMap(hidden -> filter(
                            "(table_schema::text, table_name::text, column_name::text) not in (" + hidden + ")"));
        }
        return relation.equals(new TableName(CATALOG, "pg_attribute"))
                ? hiddenColumns(rules).flatMap(hidden -> filter("""
                        (attrelid, attname::text) not in (
                          select c.oid, h.name from (%s) h(schema, relation, name)
                            join pg_namespace n on n.nspname = h.schema
                            join pg_class c on c.relnamespace = n.oid and c.relname = h.relation)""".formatted(hidden)))
                : Optional.empty();
    }

    private static boolean mayBeNamed(TableName relation) {
        String name = relation.name();
        return switch (relation.schema()) {
            case CATALOG -> DEFINITIONS.contains(name);
            case STANDARD -> !name.startsWith("_") && !name.startsWith("user_mapping") && !name.endsWith("_options");
            default -> !relation.schema().startsWith("pg_");
        };
    }

    private static Optional<String> hiddenColumns(Map<TableName, TableRule> rules) {
        List<String> rows = new ArrayList<>();
        rules.forEach((table, rule) -> rule.hidden()
                .forEach(column -> rows.add(Stream.of(table.schema(), table.name(), column)
                        .map(Rendering::literal)
                        .collect(joining(", ", "(", ")")))));
        return rows.isEmpty() ? Optional.empty() : Optional.of("values " + String.join(", ", rows));
    }

    private static Optional<TableRule> filter(String condition) {
        return Optional.of(new TableRule(condition, Map.of(), Set.of()));
    }
}
