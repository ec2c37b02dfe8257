package dev.rekindle.access;

import java.util.List;
import java.util.Map;

/**
 * Who someone is.
 *
 * @param groups those that they are directly in
 */
public record Principal(String name, boolean administrator, List<String> groups, Map<String, List<String>> attributes) {
    /** The holder of the configured token. */
    public static final Principal ADMIN = new Principal("admin", true, List.of(), Map.of());
}
