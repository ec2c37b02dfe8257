package dev.rekindle.testkit.chaos;

import dev.rekindle.testkit.Answer;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Judge;
import dev.rekindle.testkit.Outcome;
import dev.rekindle.testkit.Patience;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Timeline;
import dev.rekindle.testkit.Unchecked;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;

/** One of Rekindle's users, whose rights come and go, and the record of what they may see. */
final class Viewer {
    static final Question QUESTION = Question.of("select id, region from staff order by id");
    static final String RULES = """
            {kind: Grant, name: viewers, on: Source/shop, to: {groups: [viewers]}, access: read-only}
            ---
            {kind: Rule, name: own-region, source: shop, table: staff, to: {groups: [viewers]}, filter: "region in (:region)"}
            """;

    private final String name;
    private final List<Endpoint> nodes;
    private final List<Outcome> rowsByRegion;
    private final Timeline<Outcome> allowed;
    private final String token;

    /** They start in the first region. */
    Viewer(String name, List<Endpoint> nodes, List<Outcome> rowsByRegion) {
        this.name = name;
        this.nodes = nodes;
        this.rowsByRegion = rowsByRegion;
        nodes.get(0).apply(definition("groups: [viewers]", 0));
        token = nodes.get(0).as(name).token();
        allowed = new Timeline<>(rowsByRegion.get(0));
    }

    String token() {
        return token;
    }

    /** Moves them to a region, takes them out of their group, or disables them. */
    void change(SplittableRandom random) {
        int region = random.nextInt(rowsByRegion.size());
        switch (random.nextInt(8)) {
            case 0 -> apply(definition("groups: []", region), new Outcome.Refusal("3D000"), random);
            case 1 ->
                apply(definition("groups: [viewers], disabled: true", region), new Outcome.Refusal("28000"), random);
            default -> apply(definition("groups: [viewers]", region), rowsByRegion.get(region), random);
        }
    }

    /** A change holds from the moment that its call returns, so no staleness is allowed. */
    synchronized Optional<Judge.Violation> violation(Answer answer) {
        List<Timeline.State<Outcome>> states = allowed.between(answer.sentAt(), answer.receivedAt());
        return states.stream().anyMatch(state -> state.value().equals(answer.outcome()))
                ? Optional.empty()
                : Optional.of(new Judge.Violation(
                        answer, states.get(0).value(), states.get(0).cause()));
    }

    /** A call that failed may or may not have committed, so the change counts as under way until one succeeds. */
    private void apply(String definition, Outcome outcome, SplittableRandom random) {
        long sentAt = System.nanoTime();
        Patience.until("a node takes " + definition, () -> {
            try {
                nodes.get(random.nextInt(nodes.size())).apply(definition);
                return true;
            } catch (IllegalStateException unavailable) {
                Unchecked.sleep(Duration.ofMillis(200));
                return false;
            }
        });
        long returnedAt = System.nanoTime();
        synchronized (this) {
            allowed.add(definition, sentAt, returnedAt, outcome);
        }
    }

    private String definition(String fields, int region) {
        return "{kind: User, name: %s, %s, attributes: {region: r%s}}".formatted(name, fields, region);
    }
}
