package dev.rekindle.catalog.kinds;

import dev.rekindle.catalog.Spec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A set of users, who name it among their groups.
 *
 * @param groups those that its members are thereby also in
 * @param provider the directory whose sync made it, and may remove it
 */
public record Group(List<String> groups, @Nullable String provider) implements Spec {
    public Group(List<String> groups) {
        this(groups, null);
    }
}
