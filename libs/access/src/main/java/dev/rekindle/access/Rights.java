package dev.rekindle.access;

import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.kinds.Grant;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.catalog.kinds.Rollout;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one principal may do under one {@link Policy}. The catalog that a method takes is one that has that policy. */
final class Rights {
    final Policy policy;
    final Identity who;
    final Quota quota;
    final List<Rollout> rollouts;

    /** Replaced whole. An entry that a race loses is only worked out again. */
    private volatile Map<String, Standing> sources = Map.of();

    /** Its rights on one source. */
    final class Standing {
        final Grant.@Nullable Access access;
        final SourceMappings.Mapped mapped;

        private final SourceRules rules;
        /** Weak, so that the bound on entitlements holds however many principals there are. */
        private volatile WeakReference<SourceRules.@Nullable Entitlement> entitlement = new WeakReference<>(null);

        private Standing(Entity<?> source, Catalog catalog) {
            access = accessTo(Lineage.of(source, catalog));
            mapped = policy.mappings
                    .getOrDefault(source.name(), SourceMappings.NONE)
                    .mappingOf(who);
            rules = policy.rules.getOrDefault(source.name(), SourceRules.NONE);
        }

        SourceRules.Entitlement entitlement() {
            SourceRules.Entitlement known = entitlement.get();
            if (known == null) {
                known = rules.entitlementOf(who);
                entitlement = new WeakReference<>(known);
            }
            return known;
        }
    }

    Rights(Policy policy, Identity who, Quota quota, List<Rollout> rollouts) {
        this.rollouts = rollouts;
        this.policy = policy;
        this.who = who;
        this.quota = quota;
    }

    Grant.@Nullable Access accessTo(Lineage lineage) {
        return policy.grants.accessTo(lineage, who);
    }

    /** Null if there is no such source. */
    @Nullable
    Standing on(String source, Catalog catalog) {
        Standing known = sources.get(source);
        if (known != null) {
            return known;
        }
        Entity<?> entity = Kinds.queried(catalog, source).orElse(null);
        if (entity == null) {
            return null;
        }
        Standing found = new Standing(entity, catalog);
        Map<String, Standing> more = new HashMap<>(sources);
        more.put(source, found);
        sources = Map.copyOf(more);
        return found;
    }

    /** Roughly its bytes, with its principal's. */
    int weight() {
        return 500 + 24 * who.groups().size() + 2 * who.principal().toString().length();
    }
}
