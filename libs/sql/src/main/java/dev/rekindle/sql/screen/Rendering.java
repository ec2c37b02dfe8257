package dev.rekindle.sql.screen;

import static java.util.stream.Collectors.joining;

import dev.rekindle.core.footprint.TableName;
import dev.rekindle.sql.Token;
import dev.rekindle.sql.tree.NotFollowedException;
import dev.rekindle.sql.tree.Parsed;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** Accepted tokens with some edits, written out with nothing between them but a space. */
final class Rendering {
    private static final Pattern NUMBER = Pattern.compile(
            "(\\d[\\d_]*+\\.?[\\d_]*+|\\.\\d[\\d_]*+)([eE][+-]?\\d++)?|0[xob][\\p{XDigit}_]++|\\$\\d++");

    private final List<Token> tokens;
    private final String[] texts;
    private final String separator;

    /** For a model, each of whose tokens stands for some text that has its own layout. */
    Rendering(List<Token> tokens, List<String> written) {
        this.tokens = tokens;
        this.texts = written.toArray(String[]::new);
        this.separator = "";
    }

    /** Refuses a number with letters on its end, which some versions would split into two tokens. */
    Rendering(List<Token> tokens) {
        this.tokens = tokens;
        this.texts = tokens.stream().map(Token::text).toArray(String[]::new);
        this.separator = " ";
        for (Token token : tokens) {
            boolean numeric = token.kind() == Token.Kind.NUMBER || token.kind() == Token.Kind.PARAMETER;
            if (numeric && !NUMBER.matcher(token.text()).matches()) {
                throw new NotFollowedException("a number that runs into a word");
            }
        }
    }

    static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    static String quoted(TableName table) {
        return quoted(table.schema()) + "." + quoted(table.name());
    }

    /** It reads the same whatever {@code standard_conforming_strings} is. */
    static String literal(String text) {
        return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    void replace(int start, int end, String text) {
        Arrays.fill(texts, start, end, "");
        texts[start] = text;
    }

    void insert(int position, String text) {
        texts[position] = text + " " + texts[position];
    }

    /** As it was before any edit. */
    String original(Parsed.Span span) {
        return tokens.subList(span.start(), span.end()).stream()
                .map(Token::text)
                .collect(joining(" "));
    }

    String text(int start, int end) {
        return Arrays.stream(texts, start, end).filter(text -> !text.isEmpty()).collect(joining(separator));
    }

    String text() {
        return text(0, texts.length);
    }
}
