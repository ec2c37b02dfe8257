package dev.rekindle.catalog.kinds;

import dev.rekindle.core.footprint.TableName;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A topic's name, in which {@code *} stands for anything, and {@code {schema}} and {@code {table}} for what it covers. */
public final class TopicPattern {
    static final String FORM = "must be topics' names, with up to two of * and one each of {schema} and {table}";

    private static final Pattern PART = Pattern.compile("\\*|\\{schema}|\\{table}|[\\w.-]+");

    private final String text;
    private final Pattern pattern;

    TopicPattern(String text) {
        this.text = text;
        this.pattern = Pattern.compile(PART.matcher(text)
                .replaceAll(part -> Matcher.quoteReplacement(
                        switch (part.group()) {
                            case "*" -> ".*";
                            case "{schema}" -> "(?<schema>[^.]+)";
                            case "{table}" -> "(?<table>.+)";
                            default -> Pattern.quote(part.group());
                        })));
    }

    static boolean isValid(String text) {
        List<String> parts =
                PART.matcher(text).results().map(MatchResult::group).toList();
        return !text.isEmpty()
                && text.length() <= 300
                && String.join("", parts).equals(text)
                && Collections.frequency(parts, "*") <= 2
                && Collections.frequency(parts, "{schema}") <= 1
                && Collections.frequency(parts, "{table}") <= 1;
    }

    /** The one topic that it matches, if it is a plain name. */
    public Optional<String> name() {
        return text.contains("*") || text.contains("{") ? Optional.empty() : Optional.of(text);
    }

    public boolean matches(String topic) {
        return pattern.matcher(topic).matches();
    }

    /** What a matching topic's name may mean, or nothing if the pattern has no {@code {table}}. */
    public List<TableName> tablesIn(String topic) {
        Matcher parts = pattern.matcher(topic);
        if (!text.contains("{table}") || !parts.matches()) {
            return List.of();
        }
        String table = parts.group("table");
        return Stream.of(
                        new TableName(text.contains("{schema}") ? parts.group("schema") : "", table),
                        // Some connectors put a database before the schema.
                        new TableName("", table.substring(table.lastIndexOf('.') + 1)))
                .limit(table.contains(".") ? 2 : 1)
                .toList();
    }
}
