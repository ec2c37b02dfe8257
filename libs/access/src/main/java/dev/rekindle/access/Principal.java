package dev.rekindle.access;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Who someone is.
 *
 * @param groups those that they are directly in
 */
public record Principal(String name, boolean administrator, List<String> groups, Map<String, List<String>> attributes) {
    /** The holder of the configured token. */
    public static final Principal ADMIN = new Principal("admin", true, List.of(), Map.of());

    /** Every request looks one up, and the name alone nearly always tells them apart. */
    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Principal that
                && name.equals(that.name)
                && administrator == that.administrator
                && groups.equals(that.groups)
                && attributes.equals(that.attributes);
    }
}
