package dev.rekindle.cache.postgres.command;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.rekindle.cache.postgres.rows.CopyOptions;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.Labels;
import dev.rekindle.core.RekindleException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Reads COPY's options, in the present syntax and the older one without parentheses. */
final class CopyParser {
    private final Tokens tokens;
    private final Map<String, String> given = new HashMap<>();
    private final Set<String> forced = new HashSet<>();

    private CopyParser(Tokens tokens) {
        this.tokens = tokens;
    }

    static CopyOptions options(Tokens tokens) {
        CopyParser parser = new CopyParser(tokens);
        tokens.take("with");
        if (tokens.take("(")) {
            do {
                parser.option();
            } while (tokens.take(","));
            tokens.expect(")");
        } else {
            while (!tokens.atEnd()) {
                parser.oldOption();
            }
        }
        return parser.checked();
    }

    private void option() {
        String name = tokens.name();
        if (name.equals("force_quote")) {
            boolean listed = tokens.take("(");
            forceQuote();
            if (listed) {
                tokens.expect(")");
            }
        } else {
            put(name, tokens.sees(",") || tokens.sees(")") ? "true" : tokens.value());
        }
    }

    private void oldOption() {
        String name = tokens.name();
        switch (name) {
            case "csv", "binary" -> put("format", name);
            case "header" -> put(name, "true");
            case "force" -> {
                tokens.expect("quote");
                forceQuote();
            }
            default -> {
                tokens.take("as");
                put(name, tokens.string());
            }
        }
    }

    private void forceQuote() {
        boolean all = tokens.take("*");
        put("force_quote", all ? "*" : "");
        if (!all) {
            do {
                forced.add(tokens.name());
            } while (tokens.take(","));
        }
    }

    private void put(String name, String value) {
        if (given.put(name, value) != null) {
            throw new RekindleException(ErrorCode.QUERY_REJECTED, "conflicting or redundant options");
        }
    }

    private CopyOptions checked() {
        String name = take("format", "text");
        CopyOptions.Kind kind = Stream.of(CopyOptions.Kind.values())
                .filter(candidate -> Labels.of(candidate).equals(name))
                .findFirst()
                .orElseThrow(() -> Values.invalid("COPY's format must be text, csv or binary."));
        boolean csv = kind == CopyOptions.Kind.CSV;
        boolean binary = kind == CopyOptions.Kind.BINARY;
        Values.requireUtf8(take("encoding", "UTF8"));
        byte quote = csv ? character("quote", '"') : (byte) '"';
        CopyOptions options = new CopyOptions(
                kind,
                !binary && Values.flag("header", take("header", "false")),
                binary ? (byte) '\t' : character("delimiter", csv ? ',' : '\t'),
                binary ? "\\N" : take("null", csv ? "" : "\\N"),
                quote,
                csv ? character("escape", (char) quote) : quote,
                csv && take("force_quote", "").equals("*"),
                Set.copyOf(forced));
        if (!given.isEmpty()) {
            throw Tokens.unsupported("COPY TO in the format %s has no option %s."
                    .formatted(name, given.keySet().iterator().next()));
        }
        String reserved = csv ? String.valueOf((char) quote) : "\\.abcdefghijklmnopqrstuvwxyz0123456789";
        if ((reserved + "\r\n" + options.nullText()).indexOf(options.delimiter()) >= 0
                || CharMatcher.anyOf(csv ? "\r\n" + reserved : "\r\n").matchesAnyOf(options.nullText())) {
            throw Values.invalid("COPY's delimiter, quote and null text would be ambiguous.");
        }
        return options;
    }

    private byte character(String name, char otherwise) {
        String value = take(name, String.valueOf(otherwise));
        if (value.length() != 1 || value.charAt(0) > Ascii.MAX) {
            throw Tokens.unsupported("COPY " + name + " must be a single one-byte character");
        }
        return (byte) value.charAt(0);
    }

    private String take(String name, String otherwise) {
        return Objects.requireNonNullElse(given.remove(name), otherwise);
    }
}
