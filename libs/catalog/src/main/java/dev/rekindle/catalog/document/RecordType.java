package dev.rekindle.catalog.document;

import dev.rekindle.catalog.FieldName;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A record's components, looked up once. */
record RecordType(Constructor<?> constructor, Map<String, Component> components) {
    private static final ClassValue<RecordType> KNOWN = new ClassValue<>() {
        @Override
        protected RecordType computeValue(Class<?> type) {
            Map<String, Component> components = new LinkedHashMap<>();
            for (RecordComponent component : type.getRecordComponents()) {
                Method accessor = component.getAccessor();
                accessor.setAccessible(true);
                FieldName spelt = component.getAnnotation(FieldName.class);
                components.put(
                        spelt == null ? component.getName() : spelt.value(),
                        new Component(accessor, Slot.of(component.getAnnotatedType())));
            }
            try {
                Constructor<?> constructor = type.getDeclaredConstructor(components.values().stream()
                        .map(component -> component.slot().type())
                        .toArray(Class<?>[]::new));
                constructor.setAccessible(true);
                return new RecordType(constructor, components);
            } catch (NoSuchMethodException e) {
                throw new LinkageError("A record has its canonical constructor.", e);
            }
        }
    };

    record Component(Method accessor, Slot slot) {}

    /** The type of a component, or of the elements of one. */
    record Slot(Class<?> type, boolean nullable, Scalars.@Nullable Scalar scalar, List<Slot> arguments) {
        static Slot of(Class<?> type, boolean nullable) {
            return new Slot(type, nullable, Scalars.of(type), List.of());
        }

        private static Slot of(AnnotatedType type) {
            boolean nullable = type.isAnnotationPresent(Nullable.class);
            if (!(type instanceof AnnotatedParameterizedType generic)) {
                return of((Class<?>) type.getType(), nullable);
            }
            return new Slot(
                    (Class<?>) ((ParameterizedType) type.getType()).getRawType(),
                    nullable,
                    null,
                    Stream.of(generic.getAnnotatedActualTypeArguments())
                            .map(Slot::of)
                            .toList());
        }
    }

    static RecordType of(Class<?> type) {
        return KNOWN.get(type);
    }
}
