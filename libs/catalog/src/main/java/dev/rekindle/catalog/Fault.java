package dev.rekindle.catalog;

import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Something wrong with a definition. It never quotes a value that could not be read, since that may be a secret.
 *
 * @param file empty if the document came from no named file
 * @param line zero if the entity is not one of those being applied
 * @param entity as {@code Kind/name}, or empty if that is not known
 * @param field a path such as {@code tiles[2].query}, or empty
 */
public record Fault(String file, int line, String entity, String field, String message) {
    public static Fault in(EntityId entity, String field, String message) {
        return new Fault("", 0, entity.toString(), field, message);
    }

    @Override
    public String toString() {
        String place = line == 0 ? file : (file.isEmpty() ? "line " : file + ":") + line;
        return Stream.of(place, entity, field, message)
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(": "));
    }
}
