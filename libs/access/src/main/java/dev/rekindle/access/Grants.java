package dev.rekindle.access;

import com.google.common.collect.Comparators;
import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.EntityId;
import dev.rekindle.catalog.Index;
import dev.rekindle.catalog.kinds.Grant;
import dev.rekindle.catalog.kinds.Kinds;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Every grant, by what it is on. */
final class Grants {
    static final Index<Grants> INDEX = new Index<>(Grants::new, Kinds.GRANT);

    private final Map<EntityId, Holders> byTarget = new HashMap<>();

    private final Map<EntityId, Holders> announcers = new HashMap<>();

    private static final class Holders {
        final Map<String, Grant.Access> users = new HashMap<>();
        final Map<String, Grant.Access> groups = new HashMap<>();
        boolean denies;
    }

    private Grants(Catalog catalog) {
        for (Entity<Grant> entity : catalog.all(Kinds.GRANT)) {
            Grant grant = entity.spec();
            Holders holders = (grant.access() == Grant.Access.ANNOUNCE ? announcers : byTarget)
                    .computeIfAbsent(grant.target(), target -> new Holders());
            grant.to().users().forEach(user -> holders.users.merge(user, grant.access(), Comparators::max));
            grant.to().groups().forEach(group -> holders.groups.merge(group, grant.access(), Comparators::max));
            holders.denies |= grant.access() == Grant.Access.DENY;
        }
    }

    /** What the grants on an entity and its folders come to, or null if none reaches the caller. */
    Grant.@Nullable Access accessTo(Lineage lineage, Identity who) {
        return strongestIn(byTarget, lineage, who);
    }

    boolean allowAnnouncing(Lineage source, Identity who) {
        return strongestIn(announcers, source, who) != null && accessTo(source, who) != Grant.Access.DENY;
    }

    private static Grant.@Nullable Access strongestIn(Map<EntityId, Holders> grants, Lineage lineage, Identity who) {
        Grant.Access access = null;
        for (Entity<?> level : lineage.levels()) {
            Holders holders = grants.get(level.id());
            if (holders != null) {
                access = stronger(access, holders.users.get(who.principal().name()));
                for (String group : who.groups()) {
                    access = stronger(access, holders.groups.get(group));
                }
            }
        }
        return access;
    }

    boolean denyAnyone(EntityId target) {
        Holders holders = byTarget.get(target);
        return holders != null && holders.denies;
    }

    static boolean allowsReading(Grant.@Nullable Access access) {
        return access == Grant.Access.READ_ONLY || access == Grant.Access.READ_WRITE;
    }

    private static Grant.@Nullable Access stronger(Grant.@Nullable Access one, Grant.@Nullable Access other) {
        return one == null ? other : other == null ? one : Comparators.max(one, other);
    }
}
