package dev.rekindle.core.value;

/**
 * A place on a {@link ValueType}'s scale, ordered by {@code whole} and then by the code points of {@code rest}. Values
 * of one type are equal exactly when the source holds them equal. Values of different types do not compare.
 */
public record Value(long whole, String rest) implements Comparable<Value> {
    public static final Value MINUS_INFINITY = new Value(Long.MIN_VALUE, "");
    public static final Value INFINITY = new Value(Long.MAX_VALUE, "Infinity");
    /** PostgreSQL's NaN equals itself and is greater than every other number. */
    public static final Value NAN = new Value(Long.MAX_VALUE, "NaN");

    public static Value of(long whole) {
        return new Value(whole, "");
    }

    public static Value of(String text) {
        return new Value(0, text);
    }

    public boolean finite() {
        return !equals(MINUS_INFINITY) && !equals(INFINITY) && !equals(NAN);
    }

    @Override
    public int compareTo(Value other) {
        if (whole != other.whole) {
            return Long.compare(whole, other.whole);
        }
        int shared = Math.min(rest.length(), other.rest.length());
        for (int i = 0; i < shared; i++) {
            if (rest.charAt(i) != other.rest.charAt(i)) {
                return rank(rest.charAt(i)) - rank(other.rest.charAt(i));
            }
        }
        return rest.length() - other.rest.length();
    }

    /** A surrogate stands for a code point above every other UTF-16 unit. */
    private static int rank(char unit) {
        return Character.isSurrogate(unit) ? unit + 0x10000 : unit;
    }
}
