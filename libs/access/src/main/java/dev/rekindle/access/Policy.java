package dev.rekindle.access;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.Index;
import dev.rekindle.catalog.Properties;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.catalog.kinds.Limit;
import dev.rekindle.catalog.kinds.SourceSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The rights of recent callers. They are worked out when first needed, and forgotten together when anything that they
 * rest on changes. A principal is known by its value, so a change to a user needs no forgetting.
 */
final class Policy {
    static final Index<Policy> INDEX = new Index<>(
            Policy::new, Kinds.SOURCE, Kinds.FOLDER, Kinds.GROUP, Kinds.GRANT, Kinds.RULE, Kinds.MAPPING, Kinds.LIMIT);

    final Grants grants;
    final Map<String, SourceRules> rules;
    final Map<String, SourceMappings> mappings;

    private final Map<String, Properties> sourceProperties = new HashMap<>();
    private final BySubject<Limit> limits = new BySubject<>();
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
        for (Entity<SourceSpec> source : catalog.all(Kinds.SOURCE)) {
            // Those who may edit a folder must have no say in how a source inside it is served.
            Properties audit = new Properties(
                    null, null, null, null, Lineage.of(source, catalog).isAudited());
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
        Rights found = new Rights(this, who, quota);
        rights.put(principal, found);
        return found;
    }

    Properties propertiesOf(String source) {
        return sourceProperties.getOrDefault(source, Properties.NONE);
    }
}
