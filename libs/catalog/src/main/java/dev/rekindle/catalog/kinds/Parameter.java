package dev.rekindle.catalog.kinds;

import static dev.rekindle.catalog.InvalidFieldException.require;

import com.google.common.base.Ascii;
import dev.rekindle.catalog.FieldName;
import dev.rekindle.catalog.InvalidFieldException;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.query.ArrayText;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A value that a saved query or a dashboard takes. One that is not given has its default, or else is NULL.
 *
 * @param list it takes any number of values, and reaches the source as an array
 * @param allowed if there are any, the only values that it takes
 */
public record Parameter(
        ParameterType type,
        boolean list,
        boolean required,
        @FieldName("default") @Nullable List<String> fallback,
        List<String> allowed) {
    public static final int MAX_PARAMETERS = 256;

    public int oid() {
        return list ? type.arrayOid : type.oid;
    }

    /** The given values, or else the default, once checked and in their standard spelling. Null stands for NULL. */
    public @Nullable List<String> accept(String name, @Nullable List<String> given) {
        List<String> values = given == null ? fallback : given;
        if (values == null) {
            if (required) {
                throw refusal(name, "is required");
            }
            return null;
        }
        // SQL may take an empty list to mean "all", which would get around the allowed values.
        if (list ? values.isEmpty() && (required || !allowed.isEmpty()) : values.size() != 1) {
            throw refusal(name, list ? "needs at least one value" : "takes exactly one value");
        }
        List<String> standard = standardise(name, values);
        if (!allowed.isEmpty() && !Set.copyOf(standardise(name, allowed)).containsAll(standard)) {
            throw refusal(name, "must be one of: " + Ascii.truncate(String.join(", ", allowed), 400, "..."));
        }
        return standard;
    }

    /** The text of the {@code $n} that stands for it. */
    public @Nullable String bind(String name, @Nullable List<String> given) {
        List<String> values = accept(name, given);
        return values == null ? null : list ? ArrayText.of(values) : values.get(0);
    }

    static void checkAll(Map<String, Parameter> parameters) {
        require(parameters.size() <= MAX_PARAMETERS, "parameters", "There may be " + MAX_PARAMETERS + " at most.");
        parameters.forEach((name, parameter) -> parameter.check(name));
    }

    private void check(String name) {
        String field = "parameters." + name;
        require(!required || fallback == null, field + ".default", "A required parameter has no default.");
        try {
            standardise(name, allowed);
            if (fallback != null) {
                accept(name, null);
            }
        } catch (RekindleException e) {
            throw new InvalidFieldException(field, e.getMessage());
        }
    }

    private List<String> standardise(String name, List<String> values) {
        return values.stream()
                .map(value -> type.standardise(value).orElseThrow(() -> refusal(name, "must be " + type.description)))
                .toList();
    }

    private static RekindleException refusal(String name, String fault) {
        return new RekindleException(
                ErrorCode.INVALID_REQUEST, "22023", "The parameter \"%s\" %s.".formatted(name, fault), null);
    }
}
