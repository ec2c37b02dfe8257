package dev.rekindle.invalidation;

import dev.rekindle.cluster.Deployment;
import dev.rekindle.runtime.Settings;
import io.smallrye.common.annotation.Identifier;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.Map;

/** Gives each deployment its own consumer group, so that two which share a topic both see all of it. */
@Singleton
class AnnouncementsGroup {
    @Produces
    @Singleton
    @Identifier("announcements-group")
    Map<String, Object> group(Settings settings) {
        Deployment deployment = settings.deployment();
        return Map.of("group.id", deployment.name() + "-" + deployment.id("announcements"));
    }
}
