package dev.rekindle.sources.generated;

import com.google.common.base.Splitter;
import dev.rekindle.testkit.Sql;

/** Types that can be compared with each other, and a few values for them, chosen to lie on the edges. */
enum Family {
    NUMBER("int|int|int|bigint|numeric(22,2)|float8|quantity", "1|2|3|0|4|-1|5"),
    TEXT(
            "text|varchar(8)|char(3)|citext|text collate \"und-x-icu\"|text collate caseless",
            "a|b|ab|A|a |B||a%|a_b|é|😀|a\\|bAb|I|ı|\u212a|k"),
    TIME(
            "date|timestamp|timestamptz",
            "2018-11-04|2018-11-03 23:30|2019-01-01|2018-11-04 00:30|2018-11-04 02:59:59.999999|2018-11-05|2018-12-31 23:00"
                    + "|2018-11-01|2018-10-31 22:00|2018-02-17 23:30|2018-02-18 02:30|2011-12-30 12:00|2011-12-31"
                    + "|0001-12-31 BC|0001-01-01|infinity|-infinity"),
    FLAG("boolean", "true|false"),
    MOOD("mood", "sad|calm|glad"),
    UUID(
            "uuid",
            "00000000-0000-0000-0000-00000000000a|A0000000-0000-0000-0000-000000000000|90000000-0000-0000-0000-000000000000");

    private final String types;
    private final String values;

    Family(String types, String values) {
        this.types = types;
        this.values = values;
    }

    String type(Dice dice) {
        return dice.pick(Splitter.on('|').splitToList(types));
    }

    String value(Dice dice) {
        return dice.favouringFirst(Splitter.on('|').splitToList(values));
    }

    /** A literal to store in a column of this type. */
    String stored(String type, Dice dice) {
        if (dice.percent(12)) {
            return "null";
        }
        if (type.startsWith("numeric") && dice.percent(25)) {
            return Sql.literal(dice.oneOf("1.5", "-0.25", "NaN", "99999999999999999999"));
        }
        if (this == TIME && dice.percent(12)) {
            return "now() - interval '" + dice.oneOf("0", "1 day", "1 month", "31 days") + "'";
        }
        return Sql.literal(value(dice));
    }
}
