package dev.rekindle.access;

import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.Kind;
import dev.rekindle.catalog.Spec;
import dev.rekindle.catalog.kinds.Grant;
import dev.rekindle.catalog.kinds.Group;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.catalog.kinds.User;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Follows the catalog for changes that may have taken a read away from someone, or stopped its being cached. Work that is
 * done for an earlier reader, with no login to ask again, must not outlast such a change.
 */
public final class Withdrawals implements Consumer<Catalog> {
    private static final Set<Kind<?>> IRRELEVANT =
            Set.of(Kinds.LIMIT, Kinds.PURGE, Kinds.TARGET, Kinds.FLOW, Kinds.LOAD_PLAN);
    private static final Set<Kind<?>> HARMLESS_WHEN_NEW =
            Set.of(Kinds.SOURCE, Kinds.DATASET, Kinds.FOLDER, Kinds.QUERY, Kinds.DASHBOARD, Kinds.MODEL, Kinds.TOKEN);

    private @Nullable Catalog last;
    private volatile long latest;

    @Override
    public void accept(Catalog next) {
        Catalog before = last;
        if (before == null || Kinds.ALL.stream().anyMatch(kind -> mayWithdraw(kind, before, next))) {
            latest = next.revision();
        }
        last = next;
    }

    /** Whether a read that was allowed at this revision is known to be allowed still. */
    public boolean spare(long revision) {
        return revision >= latest;
    }

    private static boolean mayWithdraw(Kind<?> kind, Catalog before, Catalog after) {
        if (IRRELEVANT.contains(kind) || after.shares(kind, before)) {
            return false;
        }
        return before.all(kind).stream()
                        .anyMatch(old -> after.find(old.id())
                                .filter(now -> allowsTheSame(old, now))
                                .isEmpty())
                || after.all(kind).stream()
                        .anyMatch(entity -> before.find(entity.id()).isEmpty() && !onlyGives(entity));
    }

    private static boolean allowsTheSame(Entity<?> old, Entity<?> now) {
        return Objects.equals(old.folder(), now.folder())
                && old.properties().equals(now.properties())
                && (Kinds.isQueried(old.kind()) || old.spec().equals(now.spec()));
    }

    /** A user who signs in by a token of their provider's may have been reading before they were stored. */
    private static boolean onlyGives(Entity<?> added) {
        Spec spec = added.spec();
        return HARMLESS_WHEN_NEW.contains(added.kind())
                || (spec instanceof Grant grant && grant.access() != Grant.Access.DENY)
                || (spec instanceof Group group && group.groups().isEmpty())
                || (spec instanceof User user
                        && !user.disabled()
                        && (user.provider() == null || user.directory() != null));
    }
}
