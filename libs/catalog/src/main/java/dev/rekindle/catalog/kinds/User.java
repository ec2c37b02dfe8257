package dev.rekindle.catalog.kinds;

import dev.rekindle.catalog.Spec;
import java.util.List;
import java.util.Map;

/**
 * A person or a service.
 *
 * @param attributes what rules and mappings may refer to
 */
public record User(boolean administrator, boolean disabled, List<String> groups, Map<String, List<String>> attributes)
        implements Spec {}
