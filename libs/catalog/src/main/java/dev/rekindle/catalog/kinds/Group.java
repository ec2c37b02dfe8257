package dev.rekindle.catalog.kinds;

import dev.rekindle.catalog.Spec;
import java.util.List;

/**
 * A set of users, who name it among their groups.
 *
 * @param groups those that its members are thereby also in
 */
public record Group(List<String> groups) implements Spec {}
