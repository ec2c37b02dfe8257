package dev.rekindle.cache;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.rekindle.catalog.Definitions;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.catalog.kinds.Model;
import dev.rekindle.catalog.kinds.Selection;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.Threads;
import dev.rekindle.engine.QueryEngine;
import dev.rekindle.runtime.QueryNode;
import io.quarkus.runtime.Startup;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Has this node hold the cuboids that models declare. */
@Startup
@Singleton
public class ModelKeeper {
    private static final Logger LOG = LoggerFactory.getLogger(ModelKeeper.class);

    private final ScheduledExecutorService timer = Threads.timer("models");
    private final QueryEngine engine;
    private final Definitions definitions;
    private volatile List<Declaration> declarations = List.of();

    /** One cuboid of a model, and why this node does not hold it, if it does not. */
    public record Declaration(
            String model, List<String> dimensions, @Nullable String problem) {}

    ModelKeeper(QueryNode node, Definitions definitions) {
        this.engine = node.engine();
        this.definitions = definitions;
        timer.scheduleWithFixedDelay(this::keepAll, 1, 1, SECONDS);
    }

    public List<Declaration> declarations() {
        return declarations;
    }

    @PreDestroy
    void stop() {
        timer.shutdownNow();
    }

    private void keepAll() {
        List<Declaration> found = new ArrayList<>();
        for (Entity<Model> entity : definitions.current().all(Kinds.MODEL)) {
            for (Model.Cuboid cuboid : entity.spec().cuboids()) {
                Selection selection = entity.spec().selectionOf(cuboid);
                found.add(new Declaration(entity.name(), selection.dimensions(), keep(entity.spec(), selection)));
            }
        }
        declarations = found;
    }

    private @Nullable String keep(Model model, Selection selection) {
        try {
            return engine.keepCuboidFor(selection.on(model, Map.of())).orElse(null);
        } catch (RuntimeException e) {
            RekindleException failure = RekindleException.of(e);
            LOG.debug("A model's cuboid could not be kept: {}", failure.code().label());
            return failure.getMessage();
        }
    }
}
