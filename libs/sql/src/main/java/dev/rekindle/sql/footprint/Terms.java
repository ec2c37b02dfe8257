package dev.rekindle.sql.footprint;

import dev.rekindle.sql.Words;
import dev.rekindle.sql.tree.Expression;
import dev.rekindle.sql.tree.Expression.Call;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Recognises the expressions that are {@link Term}s. */
final class Terms {
    private static final Set<String> OF_TIMES = Words.of("date date_trunc date_part extract timezone");
    private static final Pattern ZONE_NAME = Pattern.compile("[a-z][a-z0-9_/+-]*");
    /** Tableau wraps EXTRACT in one of these, which leave a whole number as it is. */
    private static final Set<String> ROUNDINGS = Words.of("trunc floor ceil round");

    private Terms() {}

    static @Nullable Term of(Expression expression, Scope scope, Text text) {
        if (expression instanceof Expression.Name name) {
            return scope.resolve(name).term();
        }
        if (expression instanceof Expression.Cast cast
                && !cast.type().modified()
                && !cast.type().array()) {
            Term operand = of(cast.operand(), scope, text);
            return operand == null ? null : cast(operand, cast.type().name());
        }
        if (expression instanceof Call call
                && ROUNDINGS.contains(call.name())
                && call.arguments().size() == 1) {
            Term operand = of(call.arguments().get(0), scope, text);
            return operand != null && operand.type() == SqlType.DATE_PART && text.isBuiltInScalar(call)
                    ? operand
                    : null;
        }
        if (expression instanceof Call call && isOfTimes(call)) {
            Term operand = of(call.arguments().get(call.arguments().size() - 1), scope, text);
            return operand != null && operand.type().isTime() && text.isBuiltInScalar(call)
                    ? call(call, operand, text)
                    : null;
        }
        return null;
    }

    /** Whether its name is that of a function which is followed when its last argument is a time. */
    static boolean isOfTimes(Call call) {
        return OF_TIMES.contains(call.name()) && !call.arguments().isEmpty();
    }

    private static @Nullable Term cast(Term term, String target) {
        SqlType type = term.type();
        boolean whole = type == SqlType.INTEGER || type == SqlType.DATE_PART;
        return switch (target) {
            case "int2", "int4", "int8" -> whole ? term : null;
            case "numeric" -> whole || type == SqlType.NUMERIC ? term : null;
            case "float8" -> type == SqlType.DATE_PART ? term : null;
            case "text", "varchar" -> type.isText() || type == SqlType.PADDED_TEXT ? term : null;
            case "bool" -> type == SqlType.BOOLEAN ? term : null;
            case "uuid" -> type == SqlType.UUID ? term : null;
            case "date" ->
                type == SqlType.DATE
                        ? term
                        : type.isTime() ? local(term).then(List.of(CalendarStep.START_OF_DAY), SqlType.DATE) : null;
            case "timestamp" -> type.isTime() ? local(term) : null;
            case "timestamptz" -> type.isTime() ? instant(term) : null;
            default -> null;
        };
    }

    /** Given a date, {@code date_trunc} and {@code timezone} are the versions for {@code timestamptz}. */
    private static @Nullable Term call(Call call, Term time, Text text) {
        if (call.arguments().size() != 2) {
            return call.name().equals("date") ? cast(time, "date") : null;
        }
        String unit = text.word(call.arguments().get(0));
        if (call.name().equals("timezone")) {
            SqlType outcome = time.type() == SqlType.TIMESTAMP ? SqlType.TIMESTAMPTZ : SqlType.TIMESTAMP;
            Term operand = time.type() == SqlType.DATE ? instant(time) : time;
            return ZONE_NAME.matcher(unit).matches()
                    ? operand.then(List.of(new Step.ChangeOfScale(unit)), outcome)
                    : null;
        }
        if (!call.name().equals("date_trunc")) {
            Step field = CalendarStep.extracting(unit);
            return field == null ? null : local(time).then(List.of(field), SqlType.DATE_PART);
        }
        Step start = CalendarStep.truncatingTo(unit);
        if (start == null) {
            return null;
        }

        return time.type() == SqlType.TIMESTAMP
                ? time.then(List.of(start), SqlType.TIMESTAMP)
                : instant(local(instant(time)).then(List.of(start), SqlType.TIMESTAMP));
    }

    private static Term local(Term time) {
        return time.then(
                time.type() == SqlType.TIMESTAMPTZ ? List.of(new Step.ChangeOfScale(null)) : List.of(),
                SqlType.TIMESTAMP);
    }

    private static Term instant(Term time) {
        return time.type() == SqlType.TIMESTAMPTZ
                ? time
                : time.then(List.of(new Step.ChangeOfScale(null)), SqlType.TIMESTAMPTZ);
    }
}
