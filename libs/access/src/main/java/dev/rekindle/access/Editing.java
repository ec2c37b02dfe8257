package dev.rekindle.access;

import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.Spec;
import dev.rekindle.catalog.kinds.Dashboard;
import dev.rekindle.catalog.kinds.Grant;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.catalog.kinds.SavedQuery;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What someone who is not an administrator may write. No edit may widen what anyone sees beyond what the editor could. */
final class Editing {
    private Editing() {}

    static boolean allows(Caller caller, Entity<?> entity) {
        // A model has its cuboids built with the source's own login.
        if (!entity.kind().grantable()
                || entity.kind().equals(Kinds.MODEL)
                || caller.accessTo(entity) != Grant.Access.READ_WRITE
                || !mayReach(caller, entity.spec())) {
            return false;
        }
        Entity<?> stored = caller.catalog().find(entity.id()).orElse(null);
        if (stored == null) {
            return mayWriteInto(caller, entity.folder());
        }
        Lineage before = Lineage.of(stored, caller.catalog());
        Lineage after = Lineage.of(entity, caller.catalog());
        return caller.accessTo(stored) == Grant.Access.READ_WRITE
                && (after.isAudited() || !before.isAudited())
                && (Objects.equals(stored.folder(), entity.folder()) || mayMove(caller, before, after));
    }

    /** A tile's query that is not stored has to come in the same change, and so be the caller's own. */
    private static boolean mayReach(Caller caller, Spec spec) {
        if (spec instanceof Dashboard dashboard) {
            return dashboard.tiles().stream()
                    .flatMap(tile -> caller.catalog().find(Kinds.QUERY, tile.query()).stream())
                    .allMatch(caller::mayRead);
        }
        return !(spec instanceof SavedQuery query) || caller.mayQuery(query.source());
    }

    /** A move must not lift a denial from anyone, nor bring a source under another folder's grants. */
    private static boolean mayMove(Caller caller, Lineage before, Lineage after) {
        Catalog catalog = caller.catalog();
        Entity<?> stored = before.levels().get(0);
        Grants grants = catalog.get(Grants.INDEX);
        return mayWriteInto(caller, stored.folder())
                && mayWriteInto(caller, after.levels().get(0).folder())
                && before.folders().stream()
                        .allMatch(folder -> after.folders().contains(folder) || !grants.denyAnyone(folder.id()))
                && Kinds.queried(catalog).stream()
                        .noneMatch(
                                source -> Lineage.of(source, catalog).folders().contains(stored));
    }

    private static boolean mayWriteInto(Caller caller, @Nullable String folder) {
        return folder != null
                && caller.catalog()
                        .find(Kinds.FOLDER, folder)
                        .filter(found -> caller.accessTo(found) == Grant.Access.READ_WRITE)
                        .isPresent();
    }
}
