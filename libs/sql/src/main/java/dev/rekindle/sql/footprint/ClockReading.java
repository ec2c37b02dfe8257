package dev.rekindle.sql.footprint;

import static java.util.Objects.requireNonNull;

import dev.rekindle.sql.Mentions;
import dev.rekindle.sql.Token;
import dev.rekindle.sql.Words;
import dev.rekindle.sql.tree.Expression;
import dev.rekindle.sql.tree.Expression.Call;
import dev.rekindle.sql.tree.TypeName;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An expression that reads the clock but keeps its value for a minute or more, such as {@code current_date} or
 * {@code date_trunc('month', now() - interval '1 day')}. Its text is {@code before}, the clock, then {@code after}.
 *
 * @param clockType the type in which it reads the clock
 */
record ClockReading(Fragment before, String clockType, Fragment after) {
    private static final Fragment NOTHING = new Fragment(List.of(), 0, 0);
    static final ClockReading TODAY = new ClockReading(NOTHING, "date", NOTHING);

    private static final Map<String, String> KEYWORDS =
            Map.of("current_date", "date", "current_timestamp", "timestamptz", "localtimestamp", "timestamp");
    private static final Set<String> TIMES_OF_DAY = Words.of("current_time localtime");

    private static final Set<String> SLOW_FIELDS = Words.of("year isoyear quarter month week day doy dow isodow hour");

    /**
     * The source tries each minute of the next day, so nothing need be assumed about zones or the lengths of months. A
     * change in the course of a minute counts from that minute's start.
     */
    private static final String NEXT_CHANGE = """
            select (1000000 * extract(epoch from coalesce((
              select case when %1$s is distinct from present then m - interval '1 minute' else m end
              from pg_catalog.generate_series(start + interval '1 minute', start + interval '24 hours', interval '1 minute')
                with ordinality g(m, n)
              where %1$s is distinct from present or %2$s is distinct from present order by n limit 1),
              start + interval '24 hours')))::int8
            from (select pg_catalog.to_timestamp(60 * pg_catalog.floor(pg_catalog.date_part('epoch', current_timestamp) / 60)), %3$s offset 0)
              s(start, present)""";

    static boolean isClock(Expression expression) {
        return expression instanceof Expression.Keyword keyword
                ? KEYWORDS.containsKey(keyword.word()) || TIMES_OF_DAY.contains(keyword.word())
                : expression instanceof Call call && Mentions.TRANSACTION_TIME_FUNCTIONS.contains(call.name());
    }

    /** Null if the expression is not one. */
    static @Nullable ClockReading of(Expression expression, Text text) {
        boolean today = expression.equals(new Expression.Keyword("current_date"));
        Expression clock = today ? expression : clockUnderRounding(expression, text);
        Fragment whole = clock == null ? null : text.fragment(expression);
        Fragment inner = clock == null ? null : text.fragment(clock);
        if (whole == null || inner == null) {
            return null;
        }
        String type = clock instanceof Expression.Keyword keyword
                ? requireNonNull(KEYWORDS.get(keyword.word()))
                : "timestamptz";
        return new ClockReading(
                whole.between(whole.start(), inner.start()), type, whole.between(inner.end(), whole.end()));
    }

    /** Selects when its value may next change, in microseconds from 1970. */
    String nextChange(List<Token> statement) {
        UnaryOperator<String> at =
                time -> "(%s ((%s)::%s) %s)".formatted(before.sql(statement), time, clockType, after.sql(statement));
        return NEXT_CHANGE.formatted(
                at.apply("m - interval '1 microsecond'"), at.apply("m"), at.apply("current_timestamp"));
    }

    private static @Nullable Expression clockUnderRounding(Expression expression, Text text) {
        if (expression instanceof Expression.Cast cast) {
            return cast.type().equals(new TypeName("date", false, false))
                    ? clockUnderShifts(cast.operand(), text)
                    : null;
        }
        if (!(expression instanceof Call call) || call.arguments().isEmpty()) {
            return null;
        }
        List<Expression> arguments = call.arguments();
        Expression clock = clockUnderShifts(arguments.get(arguments.size() == 1 ? 0 : 1), text);
        if (clock == null || !text.isBuiltInScalar(call)) {
            return null;
        }
        boolean rounds =
                switch (call.name()) {
                    case "date" -> true;
                    case "date_trunc" ->
                        CalendarStep.truncatingTo(text.word(arguments.get(0))) != null
                                && arguments.stream().skip(2).allMatch(zone -> isFixed(zone, text));
                    case "extract", "date_part" -> SLOW_FIELDS.contains(text.word(arguments.get(0)));
                    default -> false;
                };
        return rounds ? clock : null;
    }

    /** Finds the clock in what merely moves it: adding or taking away a constant, or a change of zone. */
    private static @Nullable Expression clockUnderShifts(Expression expression, Text text) {
        if (expression instanceof Expression.Keyword keyword) {
            return KEYWORDS.containsKey(keyword.word()) ? expression : null;
        }
        if (expression instanceof Expression.Cast cast) {
            return cast.type().name().startsWith("timestamp") && !cast.type().array()
                    ? clockUnderShifts(cast.operand(), text)
                    : null;
        }
        if (expression instanceof Expression.Binary sum
                && (sum.operator().equals("+") || sum.operator().equals("-"))) {
            Expression clock = clockUnderShifts(sum.left(), text);
            return clock != null
                            && isFixed(sum.right(), text)
                            && text.derivation().catalog.isBuiltInOperator(sum.operator())
                    ? clock
                    : null;
        }
        if (expression instanceof Call call
                && call.name().equals("timezone")
                && call.arguments().size() == 2) {
            return text.isBuiltInScalar(call) && isFixed(call.arguments().get(0), text)
                    ? clockUnderShifts(call.arguments().get(1), text)
                    : null;
        }
        return expression instanceof Call call && isClock(call) && text.isBuiltInScalar(call) ? call : null;
    }

    /** Users' functions are left out for their cost, since the expression is worked out for every minute of a day. */
    private static boolean isFixed(Expression expression, Text text) {
        return text.isConstant(expression)
                && !isClock(expression)
                && !(expression instanceof Call call && !text.isBuiltInScalar(call))
                && expression.operands().stream().allMatch(operand -> isFixed(operand, text));
    }
}
