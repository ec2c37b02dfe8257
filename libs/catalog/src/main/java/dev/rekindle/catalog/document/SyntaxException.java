package dev.rekindle.catalog.document;

import com.google.common.base.Ascii;
import java.util.regex.Pattern;

/** Text that cannot be read as documents. Its message quotes no value. */
final class SyntaxException extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final Pattern AFTER_THE_NAME = Pattern.compile("(?s)[^\\p{L}\\p{N}_.-].*");

    final int line;

    SyntaxException(int line, String message) {
        super(message);
        this.line = line;
    }

    static SyntaxException repeated(int line, String field) {
        return new SyntaxException(
                line, "The field \"%s\" is given twice. Documents are separated by ---.".formatted(quotable(field)));
    }

    /** With a space missing, as in {@code {password:text}}, the value becomes part of the field's name. */
    static String quotable(String field) {
        return Ascii.truncate(AFTER_THE_NAME.matcher(field).replaceFirst("..."), 64, "...");
    }
}
