package dev.rekindle.catalog.document;

import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.Properties;
import dev.rekindle.catalog.Spec;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes documents of entities, as maps, lists and scalars. What is null, false or empty by default is left out. */
public final class Printer {
    private Printer() {}

    /** For the API and the audit log. */
    public static Map<String, @Nullable Object> shown(Entity<?> entity) {
        Map<String, @Nullable Object> document = new LinkedHashMap<>();
        document.put("kind", entity.kind().name());
        document.put("name", entity.name());
        document.put("version", entity.version());
        document.putAll(body(entity, entity.spec().shown()));
        return document;
    }

    /** For the repository, which keeps the kind, the name and the version apart. */
    public static Map<String, @Nullable Object> stored(Entity<?> entity) {
        return body(entity, entity.spec());
    }

    /** As {@link #stored}, but without anything that is secret. */
    public static Map<String, @Nullable Object> withoutSecrets(Entity<?> entity) {
        return body(entity, entity.spec().shown());
    }

    private static Map<String, @Nullable Object> body(Entity<?> entity, Spec spec) {
        Map<String, @Nullable Object> body = new LinkedHashMap<>();
        Optional.ofNullable(entity.folder()).ifPresent(folder -> body.put("folder", folder));
        Optional.ofNullable(entity.description()).ifPresent(description -> body.put("description", description));
        if (!entity.properties().equals(Properties.NONE)) {
            body.put("properties", fields(entity.properties()));
        }
        body.putAll(fields(spec));
        return body;
    }

    private static Map<String, @Nullable Object> fields(Object record) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        RecordType.of(record.getClass()).components().forEach((name, component) -> {
            try {
                Object value = component.accessor().invoke(record);
                if (value != null
                        && (component.slot().nullable()
                                || !isDefault(value, component.slot().type()))) {
                    fields.put(name, plain(value));
                }
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("A record's accessor failed.", e);
            }
        });
        return fields;
    }

    private static boolean isDefault(Object value, Class<?> type) {
        return (type == boolean.class && value.equals(false))
                || (value instanceof Collection<?> items && items.isEmpty())
                || (value instanceof Map<?, ?> map && map.isEmpty());
    }

    private static @Nullable Object plain(@Nullable Object value) {
        if (value == null) {
            return null;
        }
        if (value instanceof Collection<?> items) {
            return items.stream().map(Printer::plain).toList();
        }
        if (value instanceof Map<?, ?> map) {
            Map<String, @Nullable Object> fields = new LinkedHashMap<>();
            map.forEach((key, item) -> fields.put(String.valueOf(plain(key)), plain(item)));
            return fields;
        }
        return Scalars.includes(value) ? Scalars.spelling(value) : fields(value);
    }
}
