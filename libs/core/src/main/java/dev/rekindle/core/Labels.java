package dev.rekindle.core;

import java.util.Locale;

/** The one spelling of enum constants in headers, metrics and errors. */
public final class Labels {
    private Labels() {}

    public static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
