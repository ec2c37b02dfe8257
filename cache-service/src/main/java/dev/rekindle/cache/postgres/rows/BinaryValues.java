package dev.rekindle.cache.postgres.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import io.netty.buffer.ByteBuf;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Pattern;

/** Turns a cell's text into what its type's send function gives, for the types whose text says everything. */
public final class BinaryValues {
    static final long EPOCH_DAY = LocalDate.of(2000, 1, 1).toEpochDay();
    static final long MICROS_PER_DAY = 86_400_000_000L;
    static final int NEGATIVE = 0x4000;

    private static final Pattern MOMENT =
            Pattern.compile("(\\d{4,})-(\\d\\d)-(\\d\\d)(?: ([\\d:.]+)(?:([+-])([\\d:]+))?)?( BC)?");

    private BinaryValues() {}

    static boolean isExact(int type, Map<String, String> settings) {
        return switch (type) {
            case Oids.BOOL, Oids.INT2, Oids.INT4, Oids.INT8, Oids.OID, Oids.NUMERIC, Oids.UUID, Oids.TIME -> true;
            case Oids.TEXT, Oids.VARCHAR, Oids.BPCHAR, Oids.NAME, Oids.JSON, Oids.JSONB -> true;
            case Oids.FLOAT4, Oids.FLOAT8 -> writesFloatsExactly(settings);
            case Oids.DATE, Oids.TIMESTAMP, Oids.TIMESTAMPTZ ->
                settings.getOrDefault("datestyle", "").startsWith("ISO");
            case Oids.BYTEA -> "hex".equals(settings.get("bytea_output"));
            default -> false;
        };
    }

    public static boolean writesFloatsExactly(Map<String, String> settings) {
        return Integer.parseInt(settings.getOrDefault("extra_float_digits", "0")) >= 1;
    }

    static void write(ByteBuf out, int type, byte[] data, int offset, int length) {
        switch (type) {
            case Oids.TEXT, Oids.VARCHAR, Oids.BPCHAR, Oids.NAME, Oids.JSON -> out.writeBytes(data, offset, length);
            case Oids.JSONB -> out.writeByte(1).writeBytes(data, offset, length);
            default -> write(out, type, new String(data, offset, length, UTF_8));
        }
    }

    private static void write(ByteBuf out, int type, String text) {
        switch (type) {
            case Oids.BOOL -> out.writeBoolean(text.equals("t"));
            case Oids.INT2 -> out.writeShort(Short.parseShort(text));
            case Oids.INT4 -> out.writeInt(Integer.parseInt(text));
            case Oids.OID -> out.writeInt(Integer.parseUnsignedInt(text));
            case Oids.INT8 -> out.writeLong(Long.parseLong(text));
            case Oids.FLOAT4 -> out.writeFloat(Float.parseFloat(text));
            case Oids.FLOAT8 -> out.writeDouble(Double.parseDouble(text));
            case Oids.NUMERIC -> numeric(out, text);
            case Oids.UUID -> out.writeBytes(HexFormat.of().parseHex(text.replace("-", "")));
            case Oids.BYTEA -> out.writeBytes(HexFormat.of().parseHex(text, 2, text.length()));
            case Oids.TIME -> out.writeLong(micros(text));
            case Oids.DATE ->
                out.writeInt(
                        switch (text) {
                            case "infinity" -> Integer.MAX_VALUE;
                            case "-infinity" -> Integer.MIN_VALUE;
                            default -> (int) days(moment(text));
                        });
            case Oids.TIMESTAMP, Oids.TIMESTAMPTZ ->
                out.writeLong(
                        switch (text) {
                            case "infinity" -> Long.MAX_VALUE;
                            case "-infinity" -> Long.MIN_VALUE;
                            default -> timestamp(moment(text));
                        });
            default -> throw new IllegalArgumentException("No binary form for type " + type);
        }
    }

    /** Digits in base 10,000, aligned on the point, without leading or trailing zeros. */
    private static void numeric(ByteBuf out, String text) {
        if (!Character.isDigit(text.charAt(text.length() - 1))) {
            // The infinities' scale of 32 is an accident of PostgreSQL's header bits.
            out.writeInt(0)
                    .writeInt(text.equals("NaN") ? 0xC000_0000 : text.startsWith("-") ? 0xF000_0020 : 0xD000_0020);
            return;
        }
        boolean negative = text.startsWith("-");
        int point = text.indexOf('.');
        String whole = text.substring(negative ? 1 : 0, point < 0 ? text.length() : point);
        String fraction = point < 0 ? "" : text.substring(point + 1);
        String digits = "0".repeat(-whole.length() & 3) + whole + fraction + "0".repeat(-fraction.length() & 3);
        int first = 0;
        int last = digits.length() / 4;
        while (first < last && digits.startsWith("0000", 4 * first)) {
            first++;
        }
        while (first < last && digits.startsWith("0000", 4 * last - 4)) {
            last--;
        }
        out.writeShort(last - first).writeShort(first == last ? 0 : (whole.length() + 3) / 4 - 1 - first);
        out.writeShort(negative ? NEGATIVE : 0).writeShort(fraction.length());
        for (int group = first; group < last; group++) {
            out.writeShort(Integer.parseInt(digits, 4 * group, 4 * group + 4, 10));
        }
    }

    private static java.util.regex.MatchResult moment(String text) {
        var parts = MOMENT.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("A date is not in ISO style");
        }
        return parts;
    }

    private static long days(java.util.regex.MatchResult moment) {
        int year = Integer.parseInt(moment.group(1));
        return LocalDate.of(
                                moment.group(7) == null ? year : 1 - year,
                                Integer.parseInt(moment.group(2)),
                                Integer.parseInt(moment.group(3)))
                        .toEpochDay()
                - EPOCH_DAY;
    }

    private static long timestamp(java.util.regex.MatchResult moment) {
        long offset = moment.group(5) == null ? 0 : micros(moment.group(6));
        return days(moment) * MICROS_PER_DAY
                + micros(moment.group(4))
                + ("-".equals(moment.group(5)) ? offset : -offset);
    }

    /** Reads {@code hh[:mm[:ss[.ffffff]]]}. */
    private static long micros(String time) {
        long seconds = 0;
        for (int at = 0; at < 9; at += 3) {
            seconds = 60 * seconds + (at < time.length() ? Integer.parseInt(time, at, at + 2, 10) : 0);
        }
        return seconds * 1_000_000
                + (time.length() > 9 ? Integer.parseInt(Strings.padEnd(time.substring(9), 6, '0')) : 0);
    }
}
