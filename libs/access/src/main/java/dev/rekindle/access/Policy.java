package dev.rekindle.access;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Comparators;
import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.Index;
import dev.rekindle.catalog.Properties;
import dev.rekindle.catalog.kinds.Dataset;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.catalog.kinds.Limit;
import dev.rekindle.catalog.kinds.Rollout;
import dev.rekindle.catalog.kinds.SourceSpec;
import dev.rekindle.core.query.Mode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The rights of recent callers. They are worked out when first needed, and forgotten together when anything that they
 * rest on changes. A principal is known by its value, so a change to a user needs no forgetting.
 */
final class Policy {
    static final Index<Policy> INDEX = new Index<>(
            Policy::new,
            Kinds.SOURCE,
            Kinds.DATASET,
            Kinds.FOLDER,
            Kinds.GROUP,
            Kinds.GRANT,
            Kinds.RULE,
            Kinds.MAPPING,
            Kinds.LIMIT,
            Kinds.ROLLOUT);

    final Grants grants;
    final Map<String, SourceRules> rules;
    final Map<String, SourceMappings> mappings;

    private final Map<String, Properties> sourceProperties = new HashMap<>();
    private final BySubject<Limit> limits = new BySubject<>();
    private final BySubject<Rollout> rollouts = new BySubject<>();
    private final Map<String, Mode> sourceModes = new HashMap<>();
    private final boolean hasRollouts;
    private final Cache<Principal, Rights> rights = Caffeine.newBuilder()
            .maximumWeight(Runtime.getRuntime().maxMemory() / 4)
            .weigher((Principal principal, Rights held) -> held.weight())
            .executor(Runnable::run)
            .build();

    private Policy(Catalog catalog) {
        grants = catalog.get(Grants.INDEX);
        rules = catalog.get(SourceRules.INDEX);
        mappings = catalog.get(SourceMappings.INDEX);
        catalog.all(Kinds.LIMIT).forEach(limit -> limits.add(limit.spec().to(), limit.spec()));
        catalog.all(Kinds.ROLLOUT)
                .forEach(rollout -> rollouts.add(rollout.spec().to(), rollout.spec()));
        hasRollouts = !catalog.all(Kinds.ROLLOUT).isEmpty();
        for (Entity<?> source : Kinds.queried(catalog)) {
            Mode mode = source.spec() instanceof Dataset dataset ? dataset.mode() : ((SourceSpec) source.spec()).mode();
            sourceModes.put(source.name(), mode == null ? Mode.ON : mode);
            // Those who may edit a folder must have no say in how a source inside it is served.
            Properties audit = new Properties(
                    null, null, null, null, Lineage.of(source, catalog).isAudited(), null, null, null, null, null);
            sourceProperties.put(source.name(), new Lineage(List.of(source)).over(audit));
        }
    }

    Rights rightsOf(Principal principal, Catalog catalog) {
        Rights known = rights.getIfPresent(principal);
        if (known != null) {
            return known;
        }
        Identity who = Identity.of(principal, catalog);
        Quota quota = principal.equals(Principal.ADMIN) ? Quota.UNLIMITED : Quota.of(limits.addressedTo(who));
        Rights found = new Rights(this, who, quota, List.copyOf(rollouts.addressedTo(who)));
        rights.put(principal, found);
        return found;
    }

    /** Of the rollouts that include the caller, the most cautious replaces the source's mode, unless that is off. */
    Mode modeOf(String source, Supplier<Rights> caller) {
        Mode general = sourceModes.getOrDefault(source, Mode.ON);
        if (general == Mode.OFF || !hasRollouts) {
            return general;
        }
        Mode chosen = null;
        for (Rollout rollout : caller.get().rollouts) {
            if (rollout.source() == null || rollout.source().equals(source)) {
                chosen = chosen == null ? rollout.mode() : Comparators.max(chosen, rollout.mode());
            }
        }
        return chosen == null ? general : chosen;
    }

    Properties propertiesOf(String source) {
        return sourceProperties.getOrDefault(source, Properties.NONE);
    }
}
