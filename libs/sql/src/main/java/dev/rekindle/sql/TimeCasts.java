package dev.rekindle.sql;

import dev.rekindle.sql.Brackets.Run;
import dev.rekindle.sql.Casts.Cast;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The casts to dates and times in a piece of SQL. One whose operand is text reads the clock if that text turns out to be
 * {@code now} or {@code today}. Only PostgreSQL knows an operand's type, so this writes a {@link #probe}: the same SQL,
 * with each operand wrapped so that it parses only if none of them can be such text.
 */
public final class TimeCasts {
    private static final Set<String> SCALARS = Words.of("date time timetz timestamp timestamptz");
    private static final Set<String> TEXTS = Words.of("text varchar character char");
    private static final Set<String> OF_DIGITS = Words.of("concat lpad to_char");
    private static final Set<String> QUERY_WORDS =
            Words.of("select with values table union intersect except order limit offset fetch");
    private static final Set<String> BEFORE_FUNCTION = Words.of("from join lateral , (");
    private static final Set<String> NO_SOURCE_OF_TEXT = Words.of("join lateral using generate_series");
    private static final int MAX_DEPTH = 50;
    private static final int MAX_COPIED_TOKENS = 200_000;

    private final Brackets tokens;
    private final int count;
    private final Types types;
    private final boolean isStatement;
    private final Casts casts;
    private final Map<Integer, String> before = new HashMap<>();
    private final Map<Integer, String> after = new HashMap<>();
    private final Set<String> settings = new HashSet<>();
    private int copied;
    private boolean doubtful;

    /**
     * What the SQL's names may stand for.
     *
     * @param times the types that are dates or times or are made of them, other than row types
     * @param rows the row types that are
     * @param usersNames the functions, operators and types that are not PostgreSQL's own
     */
    public record Types(Set<String> times, Set<String> rows, Set<String> usersNames) {}

    /** @param isStatement its parameters are the caller's, unlike those in a function's body */
    public TimeCasts(List<Token> sql, Types types, boolean isStatement) {
        this.isStatement = isStatement;
        this.tokens = new Brackets(sql);
        this.count = sql.size();
        this.types = types;
        this.casts = new Casts(tokens, count, types.usersNames());
        checkCastsWrittenAsFields();
        for (Cast cast : casts.all()) {
            if (isToTime(cast)) {
                check(cast, unbracketed(cast.operand()), 0);
            }
        }
    }

    /** Whether there is a cast that no probe can clear. */
    public boolean isDoubtful() {
        return doubtful;
    }

    /** The names of the settings that are cast just as they are. Their values decide. */
    public Set<String> settings() {
        return settings;
    }

    /** Empty if no operand is in question. It is to be parsed and never run. Any semicolon becomes a comma. */
    public Optional<String> probe() {
        if (before.isEmpty()) {
            return Optional.empty();
        }
        StringBuilder sql = new StringBuilder();
        for (int i = 0; i < count; i++) {
            String text = tokens.at(i).text();
            if (text.equals(";")) {
                text = i == count - 1 ? "" : ",";
            }
            sql.append(before.getOrDefault(i, "")).append(text);
            sql.append(after.getOrDefault(i, "")).append(' ');
        }
        return Optional.of(sql.toString());
    }

    private boolean isToTime(Cast cast) {
        return types.times().contains(cast.name())
                || (!cast.isCall() && types.rows().contains(cast.name()));
    }

    private boolean isToScalar(Cast cast) {
        return SCALARS.contains(cast.name())
                && !types.usersNames().contains(cast.name())
                && !tokens.is(cast.type().end() - 1, "]")
                && !tokens.is(cast.type().end() - 1, "array");
    }

    /** The value is given to the cast whole. Literals and parameters are judged by their words, elsewhere. */
    private void check(Cast cast, Run value, int depth) {
        Cast inner = casts.at(value);
        if (isGiven(value) || (inner != null && !inner.isCall() && isToTime(inner))) {
            return;
        }
        List<Run> arguments = arguments(value);
        if (depth > MAX_DEPTH) {
            doubtful = true;
        } else if (inner != null && isToWholeText(inner)) {
            Run text = unbracketed(inner.operand());
            if (!isGivenScalar(text)) {
                checkDigits(text, depth + 1);
            }
        } else if (isCallOf(value, Set.of("nullif"))) {
            check(cast, unbracketed(arguments.get(0)), depth + 1);
        } else if (isCallOf(value, Set.of("current_setting")) && isSettingName(arguments.get(0))) {
            String literal = tokens.at(arguments.get(0).start()).text();
            settings.add(literal.substring(1, literal.length() - 1));
        } else if (!isToScalar(cast)) {
            wrap(value, "(case when false then null::" + tokens.sql(cast.type()) + "else ", " end)");
        } else if (tokens.split(value, "||").size() > 1
                || isCallOf(value, OF_DIGITS)
                || (inner != null && isToText(inner))) {
            checkDigits(value, depth + 1);
        } else if (tokens.name(value.end() - 1).isEmpty() || tokens.is(value.end() - 1, "end")) {
            wrap(value, "((", ") operator(pg_catalog.+) interval '0')");
        } else {
            // CASE takes its name from the column, as the cast does.
            wrapIf("(%s) operator(pg_catalog.+) interval '0'", value);
        }
    }

    /** Text is safe if it is pieced together from numbers, times and literals without the letters that matter. */
    private void checkDigits(Run run, int depth) {
        Run value = unbracketed(run);
        Cast inner = casts.at(value);
        List<Run> parts = tokens.split(value, "||");
        if (depth > MAX_DEPTH || types.usersNames().contains("||")) {
            doubtful = true;
        } else if (parts.size() > 1 || isCallOf(value, OF_DIGITS)) {
            (parts.size() > 1 ? parts : arguments(value)).forEach(part -> checkDigits(part, depth + 1));
        } else if (inner != null && isToText(inner)) {
            checkDigits(inner.operand(), depth + 1);
        } else if (value.end() == value.start() + 1 && tokens.at(value.start()).kind() == Token.Kind.STRING) {
            doubtful |= MovingDates.mayTakeLettersFrom(tokens.at(value.start()));
        } else {
            wrapIf("(%1$s) operator(pg_catalog.-) (%1$s)", value);
        }
    }

    private boolean isToText(Cast cast) {
        return TEXTS.contains(cast.name()) && !types.usersNames().contains(cast.name());
    }

    /** A length could cut {@code nowhere} down. */
    private boolean isToWholeText(Cast cast) {
        int last = cast.type().end() - 1;
        return isToText(cast) && (tokens.is(last, "text") || tokens.is(last, "varchar") || tokens.is(last, "varying"));
    }

    /** A literal, a parameter, NULL, or an array or a row of those. */
    private boolean isGiven(Run value) {
        Run list = new Run(value.start() + 1, value.end());
        if ((tokens.is(value.start(), "array") && tokens.isBracketed(list, "["))
                || (tokens.is(value.start(), "row") && tokens.isBracketed(list, "("))) {
            return list.end() == list.start() + 2
                    || tokens.split(list.inner(), ",").stream().allMatch(this::isGivenScalar);
        }
        return isGivenScalar(value);
    }

    private boolean isGivenScalar(Run value) {
        Token token = tokens.at(value.start());
        int previous = value.start() - 1;
        boolean mayBeCut = (tokens.is(previous, ")") && tokens.at(previous - 1).kind() == Token.Kind.NUMBER)
                || types.usersNames().contains(tokens.name(previous));
        return value.end() == value.start() + 1
                && switch (token.kind()) {
                    case STRING -> !mayBeCut;
                    case PARAMETER -> isStatement;
                    case NUMBER -> true;
                    default -> token.is("null");
                };
    }

    private boolean isSettingName(Run argument) {
        return argument.start() < argument.end()
                && tokens.at(argument.start()).text().matches("'[\\w.$]+'")
                && (argument.end() == argument.start() + 1
                        || tokens.sql(new Run(argument.start() + 1, argument.end()))
                                .equals(":: text "));
    }

    private boolean isCallOf(Run value, Set<String> builtIns) {
        String name = tokens.name(value.start());
        return builtIns.contains(name)
                && !types.usersNames().contains(name)
                && tokens.isBracketed(new Run(value.start() + 1, value.end()), "(");
    }

    private List<Run> arguments(Run call) {
        return tokens.split(new Run(call.start() + 2, call.end() - 1), ",");
    }

    private Run unbracketed(Run run) {
        Run inner = run;
        while (tokens.isBracketed(inner, "(") && !opensQuery(inner.start() + 1)) {
            inner = inner.inner();
        }
        return inner;
    }

    /** Also where the query begins with a bracketed branch, as in {@code ((select 1) union select 2)}. */
    private boolean opensQuery(int position) {
        int word = tokens.is(position, "(") ? tokens.partner(position) + 1 : position;
        return QUERY_WORDS.contains(tokens.at(word).text());
    }

    private void wrapIf(String test, Run value) {
        copied += value.end() - value.start();
        if (copied > MAX_COPIED_TOKENS) {
            doubtful = true;
        } else {
            wrap(value, "(case when " + test.formatted(tokens.sql(value)) + " is null then null else ", " end)");
        }
    }

    /** Casts are met from the inside out, so each wrapping goes around those made before. */
    private void wrap(Run value, String opening, String closing) {
        before.merge(value.start(), opening, (inner, outer) -> outer + inner);
        after.merge(value.end() - 1, closing, String::concat);
    }

    /** {@code (note).date} is a cast, and so is {@code n.date} where {@code n} is a function in FROM. */
    private void checkCastsWrittenAsFields() {
        Set<String> functions = new HashSet<>();
        for (int i = 0; i < count; i++) {
            if (tokens.is(i, "(") && mayOpenFunctionInFrom(i)) {
                int close = tokens.partner(i);
                functions.add(tokens.name(i - 1));
                functions.add(tokens.name(tokens.is(close + 1, "as") ? close + 2 : close + 1));
            }
        }
        for (int i = 0; i < count; i++) {
            if (!tokens.is(i, ".") || !types.times().contains(tokens.name(i + 1)) || tokens.is(i + 2, "(")) {
                continue;
            }
            if (tokens.name(i - 1).isEmpty()) {
                doubtful = true;
            } else if (functions.contains(tokens.name(i - 1))) {
                String isColumn = "exists (select probed.%s from (select %s.*) probed)"
                        .formatted(tokens.at(i + 1).text(), tokens.at(i - 1).text());
                wrap(new Run(i - 1, i + 2), "(case when " + isColumn + " then null else ", " end)");
            }
        }
    }

    private boolean mayOpenFunctionInFrom(int bracket) {
        int start = casts.startOfCall(bracket);
        if (start == bracket) {
            return tokens.is(bracket - 2, "rows") && tokens.is(bracket - 1, "from");
        }
        String name = tokens.name(bracket - 1);
        return BEFORE_FUNCTION.contains(tokens.at(start - 1).text())
                && (!NO_SOURCE_OF_TEXT.contains(name) || types.usersNames().contains(name));
    }
}
