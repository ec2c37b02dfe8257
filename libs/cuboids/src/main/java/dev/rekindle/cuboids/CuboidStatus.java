package dev.rekindle.cuboids;

import dev.rekindle.cuboids.star.Attribute;
import dev.rekindle.cuboids.star.Needs;
import dev.rekindle.cuboids.star.Node;
import java.util.List;
import java.util.Map;

/**
 * What an operator is told of a cuboid.
 *
 * @param settings the role and search path that it serves
 * @param answers how many it has given
 */
public record CuboidStatus(
        String source,
        String fact,
        Map<String, String> settings,
        List<String> dimensions,
        List<String> measures,
        State state,
        int cells,
        long bytes,
        long answers) {
    public enum State {
        BUILDING,
        LIVE,
        /** It answers the queries that keep clear of the part that is being rebuilt. */
        REPAIRING
    }

    static CuboidStatus of(Cuboid cuboid) {
        Needs needs = cuboid.needs;
        return new CuboidStatus(
                cuboid.host.name(),
                needs.fact().relation().name().toString(),
                cuboid.family.settings(),
                needs.grouped().map(Attribute::toString).toList(),
                needs.measures().stream()
                        .map(measure -> measure.sql(Node::toString)
                                .replace("pg_catalog.", "")
                                .replace("\"", ""))
                        .toList(),
                cuboid.state,
                cuboid.cells,
                cuboid.bytes,
                cuboid.answers.sum());
    }
}
