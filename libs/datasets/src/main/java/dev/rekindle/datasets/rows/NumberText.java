package dev.rekindle.datasets.rows;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.rekindle.core.Labels;
import dev.rekindle.datasets.rows.Reading.DecimalMark;
import java.math.BigDecimal;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads numbers exactly, as programs write them or as spreadsheets do. */
final class NumberText {
    /** As JSON and XML have them: a point, and nothing between the thousands. */
    static final NumberText PLAIN = new NumberText(Style.PLAIN, DecimalMark.POINT);

    /** What {@link #quickly} gives for text that needs {@link #exactly}. */
    static final long SLOW = Long.MIN_VALUE;

    private static final int QUICK_DIGITS = 18;
    private static final int LONGEST = 400;
    private static final String FORM =
            "[+-]?(?=\\%1$s?\\d)(?:\\d*|[1-9]\\d{0,2}([%2$s'’ \\u00a0\\u202f])\\d{3}(?:\\1\\d{3})*)(?:\\%1$s\\d*)?(?:[eE][+-]?\\d{1,3})?";
    private static final Pattern WITH_POINT = Pattern.compile(FORM.formatted(".", ","));
    private static final Pattern WITH_COMMA = Pattern.compile(FORM.formatted(",", "."));
    private static final CharMatcher NOT_GROUPING =
            CharMatcher.inRange('0', '9').or(CharMatcher.anyOf("+-eE"));

    private final Style style;
    private final DecimalMark mark;
    private final char quickMark;

    enum Style {
        PLAIN,
        STATED,
        /** A value has shown which mark the file uses. */
        SEEN,
        /** None has, but commas part its fields, so a point in a column with fractions is a decimal point. */
        LIKELY,
        UNKNOWN
    }

    NumberText(Style style, DecimalMark mark) {
        this.style = style;
        this.mark = mark;
        quickMark = style == Style.UNKNOWN || style == Style.LIKELY ? '0' : symbol(mark);
    }

    static NumberText of(@Nullable DecimalMark stated) {
        return stated == null ? PLAIN : new NumberText(Style.STATED, stated);
    }

    /** The only mark with which the text is a number, if there is just one. */
    static @Nullable DecimalMark evidenceIn(String given) {
        String text = tidied(given);
        if (text.length() > LONGEST || (text.indexOf('.') < 0 && text.indexOf(',') < 0)) {
            return null;
        }
        boolean point = WITH_POINT.matcher(text).matches();
        return point == WITH_COMMA.matcher(text).matches() ? null : point ? DecimalMark.POINT : DecimalMark.COMMA;
    }

    /** The number times ten to the scale, if it is written simply and that is a whole number of up to 18 digits. */
    long quickly(char[] text, int from, int to, int scale) {
        boolean negative = text[from] == '-';
        long value = 0;
        int digits = 0;
        int point = -1;
        for (int at = negative ? from + 1 : from; at < to; at++) {
            char c = text[at];
            if (c >= '0' && c <= '9') {
                value = value * 10 + (c - '0');
                digits++;
            } else if (c == quickMark && point < 0) {
                point = digits;
            } else {
                return SLOW;
            }
        }
        int missing = scale - (point < 0 ? 0 : digits - point);
        if (digits == 0 || missing < 0 || digits + missing > QUICK_DIGITS) {
            return SLOW;
        }
        for (; missing > 0; missing--) {
            value *= 10;
        }
        return negative ? -value : value;
    }

    /** For a column of exact numbers, which has this many digits in all and after the point. */
    BigDecimal exactly(String text, int precision, int scale) {
        BigDecimal number = read(text, scale == 0);
        if (style != Style.PLAIN && number.scale() < 0) {
            throw new BadValueException("has an exponent in place of its last digits, as a spreadsheet writes a number"
                    + " that it has rounded. Write it out.");
        }
        BigDecimal bare = number.stripTrailingZeros();
        if (bare.scale() > scale) {
            throw new BadValueException(
                    scale == 0 ? "is not a whole number." : "has more than %d decimals.".formatted(scale));
        }
        if (bare.signum() != 0 && bare.precision() - bare.scale() > precision - scale) {
            throw tooLarge();
        }
        return bare.setScale(scale);
    }

    /** The nearest float must agree with the text to its last digit. */
    double approximately(String text, boolean single) {
        switch (Ascii.toLowerCase(text)) {
            case "nan" -> {
                return Double.NaN;
            }
            case "inf", "+inf", "infinity", "+infinity" -> {
                return Double.POSITIVE_INFINITY;
            }
            case "-inf", "-infinity" -> {
                return Double.NEGATIVE_INFINITY;
            }
            default -> {}
        }
        BigDecimal number = read(text, false).stripTrailingZeros();
        if (number.signum() == 0) {
            return text.startsWith("-") ? -0.0 : 0.0;
        }
        double nearest = single ? Float.parseFloat(number.toString()) : Double.parseDouble(number.toString());
        if (Double.isInfinite(nearest)) {
            throw tooLarge();
        }
        boolean surely = number.precision() <= (single ? 6 : 15) && Math.abs(nearest) >= Float.MIN_NORMAL;
        if (!surely && new BigDecimal(nearest).subtract(number).abs().compareTo(number.ulp()) >= 0) {
            throw new BadValueException("would be rounded. Make the column a decimal to keep every digit.");
        }
        return nearest;
    }

    static BadValueException tooLarge() {
        return new BadValueException("is too large for the column.");
    }

    private BigDecimal read(String given, boolean whole) {
        String text = tidied(given);
        if (text.length() > LONGEST) {
            throw new BadValueException("is too long for a number.");
        }
        DecimalMark used = markFor(text, whole);
        java.util.regex.Matcher form = (used == DecimalMark.POINT ? WITH_POINT : WITH_COMMA).matcher(text);
        if (!form.matches() || (style == Style.PLAIN && form.group(1) != null)) {
            boolean localised = WITH_POINT.matcher(text).matches()
                    || WITH_COMMA.matcher(text).matches();
            throw new BadValueException(
                    localised ? "is written in another way than the option \"decimal\" allows." : "is not a number.");
        }
        char symbol = symbol(used);
        return new BigDecimal(
                NOT_GROUPING.or(CharMatcher.is(symbol)).retainFrom(text).replace(symbol, '.'));
    }

    private DecimalMark markFor(String text, boolean whole) {
        if (style == Style.PLAIN || style == Style.STATED) {
            return mark;
        }
        DecimalMark shown = evidenceIn(text);
        if (style == Style.SEEN) {
            if (shown != null && shown != mark) {
                throw BadValueException.doubt("has a decimal %s, and an earlier number has a decimal %s."
                        .formatted(Labels.of(shown), Labels.of(mark)));
            }
            return mark;
        }
        boolean unsure = text.indexOf(',') >= 0 || (text.indexOf('.') >= 0 && (whole || style == Style.UNKNOWN));
        if (shown == null && unsure && WITH_POINT.matcher(text).matches()) {
            throw BadValueException.doubt("may have decimals or thousands, and no other number shows which."
                    + " Set the option \"decimal\" to point or comma.");
        }
        return shown == null ? mark : shown;
    }

    private static String tidied(String text) {
        return CharMatcher.whitespace().trimFrom(text).replace('−', '-');
    }

    private static char symbol(DecimalMark mark) {
        return mark == DecimalMark.POINT ? '.' : ',';
    }
}
