package dev.rekindle.sql.footprint;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pattern for LIKE, with the default escape.
 *
 * @param pieces the runs of plain text around its wildcards, so one more than there are of those
 */
record LikePattern(List<String> pieces, String wildcards) {
    /** Null for one that ends in its escape. */
    static @Nullable LikePattern of(String pattern) {
        List<String> pieces = new ArrayList<>();
        StringBuilder wildcards = new StringBuilder();
        StringBuilder piece = new StringBuilder();
        for (int at = 0; at < pattern.length(); at++) {
            char next = pattern.charAt(at);
            if (next == '%' || next == '_') {
                pieces.add(piece.toString());
                piece.setLength(0);
                wildcards.append(next);
            } else if (next == '\\' && ++at == pattern.length()) {
                return null;
            } else {
                piece.append(pattern.charAt(at));
            }
        }
        pieces.add(piece.toString());
        return new LikePattern(pieces, wildcards.toString());
    }

    String prefix() {
        return pieces.get(0);
    }

    /** Whether the prefix alone decides what matches. */
    boolean isPrefixOnly() {
        return wildcards.isEmpty() || (wildcards.equals("%") && pieces.get(1).isEmpty());
    }
}
