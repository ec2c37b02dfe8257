package dev.rekindle.cache.postgres.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import com.google.common.primitives.Ints;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.HexFormat;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns the common binary parameters into text that the source reads as the same value, whatever its settings. */
public final class BinaryParameters {
    private static final int MAX_NUMERIC_DIGITS = 64;

    private BinaryParameters() {}

    /** Null for any other type, and for a value that is unusual or malformed: those are for the source to read. */
    public static @Nullable String text(int type, byte[] bytes) {
        ByteBuffer value = ByteBuffer.wrap(bytes);
        int size = bytes.length;
        return switch (type) {
            case Oids.BOOL -> size != 1 ? null : bytes[0] == 0 ? "f" : "t";
            case Oids.INT2 -> size != 2 ? null : Short.toString(value.getShort());
            case Oids.INT4 -> size != 4 ? null : Integer.toString(value.getInt());
            case Oids.OID -> size != 4 ? null : Integer.toUnsignedString(value.getInt());
            case Oids.INT8 -> size != 8 ? null : Long.toString(value.getLong());
            case Oids.FLOAT4 -> size != 4 ? null : Float.toString(value.getFloat());
            case Oids.FLOAT8 -> size != 8 ? null : Double.toString(value.getDouble());
            case Oids.NUMERIC -> size < 8 ? null : numeric(value);
            case Oids.TEXT, Oids.VARCHAR, Oids.BPCHAR -> Utf8.isWellFormed(bytes) ? new String(bytes, UTF_8) : null;
            case Oids.BYTEA -> "\\x" + HexFormat.of().formatHex(bytes);
            case Oids.UUID -> size != 16 ? null : new UUID(value.getLong(), value.getLong()).toString();
            case Oids.DATE -> size != 4 ? null : date(value.getInt());
            case Oids.TIMESTAMP -> size != 8 ? null : timestamp(value.getLong(), "");
            case Oids.TIMESTAMPTZ -> size != 8 ? null : timestamp(value.getLong(), "+00");
            default -> null;
        };
    }

    private static @Nullable String numeric(ByteBuffer value) {
        int count = value.getShort();
        int weight = value.getShort();
        int sign = value.getShort();
        int scale = value.getShort();
        if (value.remaining() != 2 * count
                || (sign != 0 && sign != BinaryValues.NEGATIVE)
                || scale < 0
                || Ints.max(count, Math.abs(weight), scale) > MAX_NUMERIC_DIGITS) {
            return null;
        }
        BigDecimal sum = BigDecimal.ZERO;
        for (int i = 0; i < count; i++) {
            int digit = value.getShort();
            if (digit < 0 || digit > 9_999) {
                return null;
            }
            sum = sum.add(BigDecimal.valueOf(digit, 4 * (i - weight)));
        }
        return (sign == 0 ? sum : sum.negate())
                .setScale(scale, RoundingMode.DOWN)
                .toPlainString();
    }

    private static @Nullable String date(long days) {
        LocalDate date = LocalDate.ofEpochDay(BinaryValues.EPOCH_DAY + days);
        return date.getYear() < 1 || date.getYear() > 9_999 ? null : date.toString();
    }

    private static @Nullable String timestamp(long micros, String zone) {
        String date = date(Math.floorDiv(micros, BinaryValues.MICROS_PER_DAY));
        LocalTime time = LocalTime.ofNanoOfDay(1_000 * Math.floorMod(micros, BinaryValues.MICROS_PER_DAY));
        return date == null ? null : date + ' ' + time + zone;
    }
}
