package dev.rekindle.core.query;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.collect.Comparators;
import com.google.common.primitives.Doubles;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How two answers to one query compare, given that the order of rows and the last digits of floats are the source's to choose. */
public enum Likeness {
    SAME,
    /** Decimals differ by no more than floats behind them could explain, or there are too many rows to sort. */
    NEAR,
    DIFFERENT;

    private static final int FLOAT4 = 700;
    private static final int FLOAT8 = 701;
    private static final int NUMERIC = 1700;
    private static final int MAX_CELLS = 100_000;
    private static final int MAX_NUMBER_LENGTH = 400;

    /** Its cells, with those of fractional types apart. */
    private record Row(List<@Nullable String> exact, List<@Nullable String> fractions) {}

    private static final Comparator<Row> ORDER = Comparator.comparing(
                    Row::exact, Comparators.lexicographical(Comparator.nullsFirst(Comparator.<String>naturalOrder())))
            .thenComparing(
                    Row::fractions,
                    Comparators.lexicographical(Comparator.nullsFirst(Comparator.comparingDouble(Likeness::value))));

    public static boolean areIdentical(Result one, Result other) {
        return one.columns().equals(other.columns())
                && Arrays.equals(one.rows().data(), other.rows().data());
    }

    public static Likeness of(Result one, Result other) {
        if (areIdentical(one, other)) {
            return SAME;
        }
        long rows = one.rows().count();
        if (!one.columns().equals(other.columns()) || rows != other.rows().count()) {
            return DIFFERENT;
        }
        if (rows * Math.max(1, one.columns().size()) > MAX_CELLS) {
            return NEAR;
        }
        List<Row> ours = sorted(one);
        List<Row> theirs = sorted(other);
        List<Integer> types = one.columns().stream()
                .map(Column::typeOid)
                .filter(Likeness::isFractional)
                .toList();
        Likeness worst = SAME;
        for (int row = 0; row < ours.size() && worst != DIFFERENT; row++) {
            worst = ours.get(row).exact().equals(theirs.get(row).exact()) ? worst : DIFFERENT;
            for (int cell = 0; cell < types.size(); cell++) {
                worst = Comparators.max(
                        worst,
                        of(
                                types.get(cell),
                                ours.get(row).fractions().get(cell),
                                theirs.get(row).fractions().get(cell)));
            }
        }
        return worst;
    }

    private static Likeness of(int type, @Nullable String one, @Nullable String other) {
        if (Objects.equals(one, other)) {
            return SAME;
        }
        if (one == null || other == null || !Double.isFinite(value(one)) || !Double.isFinite(value(other))) {
            return DIFFERENT;
        }
        double gap = Math.abs(value(one) - value(other));
        double size = Math.max(Math.abs(value(one)), Math.abs(value(other)));
        if (type != NUMERIC) {
            double precision = type == FLOAT4 ? 1e-3 : 1e-9;
            // A sum whose terms cancel keeps their error.
            return gap <= precision * size ? SAME : gap <= 1e3 * precision * Math.max(1, size) ? NEAR : DIFFERENT;
        }
        BigDecimal decimal = new BigDecimal(one);
        double rounding = decimal.scale() > 0 ? 1.5 * decimal.ulp().doubleValue() : 0;
        return gap <= Math.max(rounding, 1e-12 * size) ? NEAR : DIFFERENT;
    }

    private static List<Row> sorted(Result result) {
        List<Row> rows = new ArrayList<>();
        for (Rows.Cursor cursor = result.rows().cursor(); cursor.next(); ) {
            Row row = new Row(new ArrayList<>(), new ArrayList<>());
            for (int cell = 0; cell < cursor.cells(); cell++) {
                boolean fractional = cell < result.columns().size()
                        && isFractional(result.columns().get(cell).typeOid());
                (fractional ? row.fractions() : row.exact())
                        .add(
                                cursor.length(cell) < 0
                                        ? null
                                        : new String(
                                                result.rows().data(),
                                                cursor.offset(cell),
                                                cursor.length(cell),
                                                ISO_8859_1));
            }
            rows.add(row);
        }
        rows.sort(ORDER);
        return rows;
    }

    private static boolean isFractional(int type) {
        return type == FLOAT4 || type == FLOAT8 || type == NUMERIC;
    }

    private static double value(String number) {
        return Objects.requireNonNullElse(
                number.length() > MAX_NUMBER_LENGTH ? null : Doubles.tryParse(number), Double.NaN);
    }
}
