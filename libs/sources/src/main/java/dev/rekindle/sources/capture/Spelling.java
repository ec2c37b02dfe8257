package dev.rekindle.sources.capture;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import org.jspecify.annotations.Nullable;

/** Reads the stream's text, which it holds with one character for each byte. */
enum Spelling {
    UTF8,
    /** Any other encoding. All that a database can have agree with ASCII, and nothing more is read in them. */
    ASCII;

    boolean canSpell(String text) {
        return this == UTF8 || CharMatcher.ascii().matchesAllOf(text);
    }

    @Nullable
    String text(String bytes) {
        if (CharMatcher.ascii().matchesAllOf(bytes)) {
            return bytes;
        }
        return this == UTF8 ? new String(bytes.getBytes(ISO_8859_1), UTF_8) : null;
    }
}
