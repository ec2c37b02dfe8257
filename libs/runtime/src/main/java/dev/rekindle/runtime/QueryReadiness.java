package dev.rekindle.runtime;

import com.google.common.base.Stopwatch;
import dev.rekindle.cluster.infinispan.InfinispanStore;
import dev.rekindle.engine.QueryEngine;
import io.quarkus.arc.properties.IfBuildProperty;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.HealthCheckResponseBuilder;
import org.eclipse.microprofile.health.Readiness;

/** Ready once queries can be answered, cached or not. At start-up the streams get a while to come up first. */
@Startup
@Readiness
@Singleton
@IfBuildProperty(name = "service.runs-queries", stringValue = "true")
class QueryReadiness implements HealthCheck {
    private static final Duration GRACE = Duration.ofSeconds(10);

    private final QueryNode node;
    private final InfinispanStore store;
    private final Stopwatch sinceStart = Stopwatch.createStarted();
    private volatile boolean ready;

    QueryReadiness(QueryNode node, InfinispanStore store) {
        this.node = node;
        this.store = store;
    }

    @Override
    public HealthCheckResponse call() {
        List<QueryEngine.SourceStatus> sources = node.statuses();
        if (sinceStart.elapsed().compareTo(GRACE) > 0
                || (store.hasJoined() && sources.stream().allMatch(QueryEngine.SourceStatus::settled))) {
            ready = true;
        }
        HealthCheckResponseBuilder response =
                HealthCheckResponse.named("queries").status(ready);
        sources.forEach(source -> response.withData(source.name(), source.lag() == null ? "uncached" : "cached"));
        return response.build();
    }
}
