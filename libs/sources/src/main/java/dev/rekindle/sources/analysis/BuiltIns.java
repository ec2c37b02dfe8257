package dev.rekindle.sources.analysis;

import dev.rekindle.core.query.Cacheability;
import dev.rekindle.sql.Mentions;
import dev.rekindle.sql.Words;
import java.util.Set;
import java.util.stream.Stream;

/** Judges PostgreSQL's own functions. Immutable ones are always safe; a stable one only if it is listed here. */
final class BuiltIns {
    /** Objects from this oid on were made by users or extensions. */
    static final long FIRST_USER_OID = 16_384;

    /** Stable only because they read a setting, which is in the key, or call a type's input or output function. */
    private static final Set<String> READ_ONLY_SETTINGS = Words.of("""
            age array_to_json array_to_string concat concat_ws convert convert_from convert_to current_database
            current_schema current_setting current_user date date_add date_part date_subtract date_trunc enum_first
            enum_last enum_range extract format generate_series getdatabaseencoding in_range json_agg json_agg_strict
            json_build_array json_build_object json_object_agg json_populate_record json_populate_recordset
            json_to_record json_to_recordset json_to_tsvector jsonb_agg jsonb_agg_strict jsonb_build_array
            jsonb_build_object jsonb_object_agg jsonb_path_exists_tz jsonb_path_match_tz jsonb_path_query_array_tz
            jsonb_path_query_first_tz jsonb_path_query_tz jsonb_populate_record jsonb_populate_recordset
            jsonb_to_record jsonb_to_recordset jsonb_to_tsvector length make_timestamptz money numeric overlaps
            pg_client_encoding pg_typeof phraseto_tsquery plainto_tsquery quote_literal quote_nullable row_to_json
            session_user time timestamp timestamptz timetz timezone to_char to_date to_json to_jsonb to_number
            to_timestamp to_tsquery to_tsvector ts_headline version websearch_to_tsquery xml xml_is_well_formed""");

    private static final Set<String> CLOCK = Words.of("statement_timestamp clock_timestamp timeofday");
    private static final Set<String> LEAVE_NOTHING =
            Words.of("random random_normal gen_random_uuid uuidv4 uuidv7 pg_sleep pg_sleep_for pg_sleep_until");

    private BuiltIns() {}

    /** Whether it may parse text by a configuration, which can be altered although the function is called immutable. */
    static boolean searchesText(String name) {
        return name.endsWith("to_tsvector") || name.endsWith("to_tsquery") || name.startsWith("ts_");
    }

    /** Whether it reads no more than settings, the clock or chance, and leaves nothing behind. */
    static boolean isHarmless(String name) {
        return Stream.of(READ_ONLY_SETTINGS, Mentions.TRANSACTION_TIME_FUNCTIONS, CLOCK, LEAVE_NOTHING)
                .anyMatch(names -> names.contains(name));
    }

    static void judge(String name, char volatility, Findings findings) {
        if (Mentions.TRANSACTION_TIME_FUNCTIONS.contains(name)) {
            findings.noteClock();
        } else if (CLOCK.contains(name)) {
            findings.bypass(Cacheability.Reason.TIME_DEPENDENT, name + "() moves with the clock.");
        } else if (volatility == 'v') {
            findings.bypass(Cacheability.Reason.VOLATILE_FUNCTION, name + "() is volatile.");
            if (!LEAVE_NOTHING.contains(name)) {
                findings.note(Residue.ANYTHING);
            }
        } else if (volatility == 's' && !READ_ONLY_SETTINGS.contains(name)) {
            findings.bypass(Cacheability.Reason.UNKNOWN_READS, name + "() reads state that is not tracked.");
        }
    }
}
