package dev.rekindle.access;

import com.google.common.base.Splitter;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.access.TableRule;
import dev.rekindle.sql.Lexer;
import dev.rekindle.sql.MovingDates;
import dev.rekindle.sql.Token;
import dev.rekindle.sql.Words;
import dev.rekindle.sql.tree.Expression;
import dev.rekindle.sql.tree.NotFollowedException;
import dev.rekindle.sql.tree.Parsed;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Recognises filters and masks whose value no time zone or format can change. It knows no column's type and sees into no
 * view, so it accepts only columns compared with constants that cannot be dates, and a few functions of text and numbers.
 */
final class SettingProof {
    private static final Set<String> COMPARISONS =
            Set.of("=", "<>", "<", "<=", ">", ">=", "~~", "!~~", "~~*", "!~~*", Expression.Binary.DISTINCT);
    private static final Set<String> KEYWORDS = Words.of("null true false");
    private static final Set<String> FUNCTIONS =
            Words.of("left right substr substring split_part replace repeat lpad rpad length md5 round abs");
    private static final Pattern UUID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    /** A date needs two numbers, or one that is long enough to hold both. */
    private static final Pattern DATE_LIKE = Pattern.compile("\\d{5}|\\d\\D++\\d");

    private static final Splitter ELEMENTS = Splitter.on("\",\"");

    private SettingProof() {}

    static boolean holdsFor(TableRule rule) {
        try {
            return Stream.concat(Stream.ofNullable(rule.filter()), rule.masks().values().stream())
                    .allMatch(sql -> holds(Parsed.expression(Lexer.tokens(sql)).tree()));
        } catch (NotFollowedException | RekindleException tooLarge) {
            return false;
        }
    }

    private static boolean holds(Expression expression) {
        return holdsAtTop(expression) && expression.operands().stream().allMatch(SettingProof::holds);
    }

    private static boolean holdsAtTop(Expression expression) {
        if (expression instanceof Expression.Literal literal) {
            return literal.token().kind() == Token.Kind.NUMBER || !mayBeDate(literal.token());
        } else if (expression instanceof Expression.Keyword keyword) {
            return KEYWORDS.contains(keyword.word());
        } else if (expression instanceof Expression.Call call) {
            return FUNCTIONS.contains(call.name());
        } else if (expression instanceof Expression.Cast cast) {
            return isConstant(cast.operand());
        } else if (expression instanceof Expression.In in) {
            return in.items().stream().allMatch(SettingProof::isConstant);
        } else if (expression instanceof Expression.Quantified quantified) {
            return COMPARISONS.contains(quantified.operator())
                    && (isConstant(quantified.operand()) || isConstant(quantified.elements()));
        } else if (expression instanceof Expression.Binary binary) {
            // Joining a bare column to text formats it, and comparing two may convert a date to an instant.
            return binary.operator().equals("||")
                    ? binary.operands().stream().noneMatch(Expression.Name.class::isInstance)
                    : COMPARISONS.contains(binary.operator())
                            && binary.operands().stream().anyMatch(SettingProof::isConstant);
        }
        return expression instanceof Expression.Name
                || expression instanceof Expression.And
                || expression instanceof Expression.Or
                || expression instanceof Expression.Not
                || expression instanceof Expression.Is;
    }

    private static boolean isConstant(Expression expression) {
        return expression instanceof Expression.Literal
                || expression instanceof Expression.Keyword
                || expression instanceof Expression.Cast;
    }

    private static boolean mayBeDate(Token string) {
        return !string.text().startsWith("'")
                || MovingDates.mayBeSpeltBy(string)
                || ELEMENTS.splitToStream(UUID.matcher(string.text()).replaceAll(""))
                        .anyMatch(element -> DATE_LIKE.matcher(element).find());
    }
}
