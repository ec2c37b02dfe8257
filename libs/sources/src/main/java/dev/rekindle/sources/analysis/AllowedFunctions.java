package dev.rekindle.sources.analysis;

import dev.rekindle.sources.analysis.CatalogQueries.Routine;
import dev.rekindle.sql.Lexer;
import dev.rekindle.sql.Token;
import dev.rekindle.sql.Words;
import java.util.List;
import java.util.Set;

/** The functions that a caller who is not an administrator may lead the source to run, at any depth. */
final class AllowedFunctions {
    /** Built in, and not immutable, but they read no rows and leave nothing behind. */
    private static final Set<String> HARMLESS = Words.of("""
            acldefault aclexplode array_sample array_shuffle col_description current_schemas format_type getpgusername
            has_any_column_privilege has_column_privilege has_database_privilege has_function_privilege
            has_language_privilege has_schema_privilege has_sequence_privilege has_table_privilege
            has_tablespace_privilege has_type_privilege obj_description oidvectortypes pg_backend_pid pg_char_to_encoding
            pg_collation_for pg_collation_is_visible pg_column_size pg_conversion_is_visible pg_encoding_to_char
            pg_function_is_visible pg_get_constraintdef pg_get_expr pg_get_function_arguments
            pg_get_function_identity_arguments pg_get_function_result pg_get_functiondef pg_get_indexdef pg_get_keywords
            pg_get_partkeydef pg_get_ruledef pg_get_serial_sequence pg_get_statisticsobjdef
            pg_get_statisticsobjdef_columns pg_get_triggerdef pg_get_userbyid pg_get_viewdef pg_has_role
            pg_index_column_has_property pg_index_has_property pg_indexam_has_property pg_is_in_recovery
            pg_is_other_temp_schema pg_my_temp_schema pg_opclass_is_visible pg_operator_is_visible pg_options_to_table
            pg_partition_ancestors pg_partition_tree pg_relation_is_publishable pg_relation_is_updatable pg_size_pretty
            pg_table_is_visible pg_timezone_abbrevs pg_timezone_names pg_type_is_visible regclass row_security_active
            shobj_description to_regclass to_regnamespace to_regproc to_regrole to_regtype _pg_index_position""");

    /** From the standard extensions: compiled and stable, because they read a setting or a dictionary. */
    private static final Set<String> EXTENSIONS = Words.of("""
            unaccent similarity_op word_similarity_op word_similarity_commutator_op strict_word_similarity_op
            strict_word_similarity_commutator_op""");

    /** A read-only transaction allows these, and only a volatile function may hold them. */
    private static final Set<String> COMMANDS = Words.of("""
            analyse analyze call checkpoint cluster copy create deallocate discard do explain listen load lock notify
            prepare reindex reset set show unlisten vacuum""");

    private AllowedFunctions() {}

    static boolean allows(Routine routine) {
        if (routine.oid() < BuiltIns.FIRST_USER_OID) {
            return routine.volatility() == 'i'
                    || BuiltIns.isHarmless(routine.name())
                    || HARMLESS.contains(routine.name());
        }
        if (routine.setsIdentity()) {
            return false;
        }
        if (routine.body().isEmpty()) {
            return Set.of("c", "internal").contains(routine.language())
                    && (routine.volatility() == 'i' || EXTENSIONS.contains(routine.name()));
        }
        // The functions that a body calls are judged in their turn.
        List<Token> body = Lexer.tokens(routine.body());
        return body.stream()
                .noneMatch(token -> token.is("execute")
                        || (token.kind() == Token.Kind.QUOTED_NAME && token.name() == null)
                        || (routine.volatility() == 'v' && COMMANDS.contains(token.text())));
    }
}
