package dev.rekindle.bench;

import static java.util.Objects.requireNonNull;

import dev.rekindle.core.coherence.Drop;
import dev.rekindle.core.coherence.FillToken;
import dev.rekindle.core.coherence.Verdict;
import dev.rekindle.core.query.Query;
import dev.rekindle.warming.Order;
import dev.rekindle.warming.Outcome;
import dev.rekindle.warming.Planner;
import dev.rekindle.warming.Sighting;
import dev.rekindle.warming.Visitor;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The loader's own planner, at its defaults. It learns of a query only its text, settings, callers and time. */
final class PlannedWarming implements ModelledCache.Policy, Planner.Host {
    private static final Planner.Policy DEFAULTS = new Planner.Policy(2, Duration.ofHours(1), (1L << 30) / 16);
    private static final Drop CAUSE = new Drop(Drop.Kind.INSERT, null, null, null, 0, false);

    private final Map<String, Office.Tile> tiles = new HashMap<>();
    private final ModelledCache cache;
    private final Planner planner;

    PlannedWarming(ModelledCache cache) {
        this.cache = cache;
        this.planner = new Planner(this, DEFAULTS, cache.budget, cache);
    }

    @Override
    public void read(ModelledCache.Entry entry, int user, boolean hit) {
        Map<String, String> settings = Map.of("timezone", entry.view.zone().getId());
        tiles.put(measureOf(entry.sql), entry.view.tile());
        planner.read(
                new Sighting(
                        entry.key.digest(),
                        entry.key,
                        new Query("shop", entry.sql, List.of(), settings),
                        List.of(new Visitor("user" + user, settings, null, false)),
                        () -> Optional.of(entry.view.region()),
                        hit ? 0 : (double) entry.view.tile().millis()),
                hit ? 1 : 0,
                hit ? 0 : 1);
    }

    @Override
    public void ruled(ModelledCache.Entry entry, boolean admitted) {
        Verdict.Status status = admitted ? Verdict.Status.ADMITTED : Verdict.Status.OUTDATED;
        planner.ruled(new Verdict(entry.key, entry.token, status, 0, 0, admitted ? null : CAUSE));
    }

    @Override
    public void everyQuarterHour() {
        planner.inspect();
    }

    @Override
    public long startDue() {
        return planner.startDue();
    }

    @Override
    public void warm(Order order, Consumer<Outcome> then) {
        String sql = order.query().sql();
        Office.Tile tile = requireNonNull(tiles.get(measureOf(sql)));
        ModelledCache.Entry entry = cache.entry(new Office.View(tile, (Integer) order.access()), sql);
        if (entry.valid || entry.filling) {
            Outcome.Kind kind = entry.valid ? Outcome.Kind.CACHED : Outcome.Kind.DEFERRED;
            cache.at(cache.millis(), () -> then.accept(new Outcome(kind, entry.key, entry.token, 0, 0)));
        } else {
            double millis = (double) tile.millis();
            cache.warm(
                    entry, () -> then.accept(new Outcome(Outcome.Kind.FILLED, entry.key, entry.token, millis, millis)));
        }
    }

    @Override
    public boolean mayWork() {
        return true;
    }

    @Override
    public boolean isValid(FillToken token) {
        return cache.isValid(token);
    }

    @Override
    public boolean isFirstFor(String key) {
        return true;
    }

    @Override
    public ZoneId zone() {
        return ZoneId.of("UTC");
    }

    private static String measureOf(String sql) {
        return sql.substring(0, sql.indexOf(" where") < 0 ? sql.length() : sql.indexOf(" where"));
    }
}
