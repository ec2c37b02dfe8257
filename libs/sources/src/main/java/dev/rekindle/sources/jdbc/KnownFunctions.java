package dev.rekindle.sources.jdbc;

import dev.rekindle.sql.Words;
import dev.rekindle.sql.dialect.Dictionary.Behaviour;
import java.util.Set;

/** The built-in functions of databases whose catalogs do not describe them. */
final class KnownFunctions {
    private static final Set<String> STANDARD_AGGREGATES = Words.of("""
            avg count cume_dist dense_rank first_value lag last_value lead max min nth_value ntile percent_rank
            percentile_cont percentile_disc rank row_number stddev stddev_pop stddev_samp sum var_pop var_samp variance""");
    private static final Set<String> STANDARD_SCALARS = Words.of("""
            abs acos asin atan atan2 cast ceil ceiling char_length character_length coalesce concat cos exp extract floor
            greatest grouping least left length ln log log10 lower lpad ltrim mod nullif octet_length position power
            replace right round rpad rtrim sign sin sqrt substr substring tan trim upper""");
    private static final Set<String> MYSQL_AGGREGATES = Words.of("""
            any_value bit_and bit_or bit_xor group_concat json_arrayagg json_objectagg median std""");
    private static final Set<String> MYSQL_SCALARS = Words.of("""
            add_months adddate addtime ascii bin bin_to_uuid bit_count bit_length charset chr collation concat_ws conv
            convert convert_tz cot crc32 date date_add date_format date_sub datediff day dayname dayofmonth dayofweek
            dayofyear degrees elt export_set field find_in_set format from_base64 from_days from_unixtime get_format hex
            hour if ifnull inet6_aton inet6_ntoa inet_aton inet_ntoa insert instr is_ipv4 is_ipv6 isnull json_array
            json_array_append json_compact json_contains json_contains_path json_depth json_exists json_extract
            json_insert json_keys json_length json_merge_patch json_merge_preserve json_object json_overlaps json_query
            json_quote json_remove json_replace json_search json_set json_type json_unquote json_valid json_value last_day
            lcase lengthb locate log2 make_set makedate maketime md5 microsecond mid minute month monthname nvl nvl2 oct
            ord period_add period_diff pi pow quarter quote radians regexp_instr regexp_like regexp_replace regexp_substr
            repeat reverse sec_to_time second sha sha1 sha2 soundex space str_to_date strcmp subdate substring_index
            subtime time time_format time_to_sec timediff timestamp timestampadd timestampdiff to_base64 to_char to_days
            to_seconds truncate ucase unhex unix_timestamp uuid_to_bin version week weekday weekofyear year yearweek""");
    private static final Set<String> MYSQL_CLOCKS = Words.of("""
            curdate current_date current_time current_timestamp curtime localtime localtimestamp now sysdate utc_date
            utc_time utc_timestamp""");
    private static final Set<String> OTHER_CLOCKS = Words.of("""
            clock_timestamp current_datetime getdate getutcdate sysdatetime sysdatetimeoffset systimestamp sysutcdatetime
            today unix_timestamp unixepoch yesterday""");
    private static final Set<String> OTHER_CHANCES = Words.of("""
            gen_random_uuid generate_uuid newid nextval rand rand32 rand64 random random_uuid randomblob secure_rand
            sys_guid uniform uuid uuid_string""");

    private KnownFunctions() {}

    static Behaviour inMySql(String name) {
        if (MYSQL_CLOCKS.contains(name)) {
            return Behaviour.CLOCK;
        }
        if (name.equals("rand") || name.equals("uuid")) {
            return Behaviour.CHANCE;
        }
        return MYSQL_AGGREGATES.contains(name)
                ? Behaviour.AGGREGATE
                : MYSQL_SCALARS.contains(name) ? Behaviour.SCALAR : standard(name);
    }

    static Behaviour inAnyDialect(String name) {
        if (MYSQL_CLOCKS.contains(name) || OTHER_CLOCKS.contains(name)) {
            return Behaviour.CLOCK;
        }
        return OTHER_CHANCES.contains(name) ? Behaviour.CHANCE : standard(name);
    }

    private static Behaviour standard(String name) {
        return STANDARD_AGGREGATES.contains(name)
                ? Behaviour.AGGREGATE
                : STANDARD_SCALARS.contains(name) ? Behaviour.SCALAR : Behaviour.UNKNOWN;
    }
}
