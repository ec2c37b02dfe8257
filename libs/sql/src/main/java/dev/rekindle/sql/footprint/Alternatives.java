package dev.rekindle.sql.footprint;

import com.google.common.collect.Lists;
import dev.rekindle.core.footprint.TableRead;
import dev.rekindle.core.value.Domain;
import dev.rekindle.core.value.Range;
import dev.rekindle.core.value.Times;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Puts one query's values into conditions, giving a bounded list of ways in which each can hold. */
final class Alternatives {
    private static final int MAX_SEASON_YEARS = 30;
    private static final int MAX_PIECES = 4;

    private final ConstantValues values;
    private final Zones zones;
    /** Occurrences share most parts of their conditions. */
    private final IdentityHashMap<Condition, List<Alternative>> known = new IdentityHashMap<>();

    Alternatives(ConstantValues values, Zones zones) {
        this.values = values;
        this.zones = zones;
    }

    List<Alternative> of(Condition condition) {
        return expand(condition).stream().map(this::withSeasons).toList();
    }

    /** Drops the impossible ones, joins those that adjoin, and if there are still too many, widens them into one. */
    static List<Alternative> bounded(Stream<Alternative> alternatives) {
        List<Alternative> kept = new ArrayList<>();
        alternatives.filter(Alternative::isPossible).forEachOrdered(next -> {
            for (int i = 0; i < kept.size(); i++) {
                if (kept.get(i).adjoins(next)) {
                    kept.set(i, kept.get(i).widenedTo(next));
                    return;
                }
            }
            kept.add(next);
            if (kept.size() > TableRead.MAX_FILTERS) {
                Alternative widest = kept.stream().reduce(next, Alternative::widenedTo);
                kept.clear();
                kept.add(widest);
            }
        });
        return kept;
    }

    private List<Alternative> expand(Condition condition) {
        List<Alternative> alternatives = known.get(condition);
        if (alternatives == null) {
            alternatives = derive(condition);
            known.put(condition, alternatives);
        }
        return alternatives;
    }

    private List<Alternative> derive(Condition condition) {
        if (condition instanceof Condition.Any any) {
            return bounded(any.parts().stream().flatMap(part -> expand(part).stream()));
        }
        if (condition instanceof Condition.All all) {
            List<Alternative> product = List.of(Alternative.ANYTHING);
            for (Condition part : all.parts()) {
                List<Alternative> factor = expand(part);
                product =
                        bounded(product.stream().flatMap(one -> factor.stream().map(one::and)));
            }
            return product;
        }
        if (condition instanceof Condition.Holds holds) {
            return values.mayBe(holds.constant(), holds.truth()) ? List.of(Alternative.ANYTHING) : List.of();
        }
        return List.of(condition instanceof Condition.Equal equal ? equality(equal) : test((Condition.Test) condition));
    }

    private static Alternative equality(Condition.Equal equal) {
        return equal.left().steps().isEmpty() && equal.right().steps().isEmpty()
                ? new Alternative(
                        Map.of(),
                        Set.of(new TreeSet<>(
                                List.of(equal.left().variable(), equal.right().variable()))),
                        Set.of(),
                        Set.of())
                : Alternative.ANYTHING;
    }

    private Alternative test(Condition.Test test) {
        Term term = test.term();
        Domain domain = test.check().passing(term.type(), values);
        if (domain == null) {
            return Alternative.ANYTHING;
        }
        int last = term.steps().size() - 1;
        if (last >= 0 && term.steps().get(last) instanceof CalendarStep part && part.repeats()) {
            // An infinite date has no month, so a NULL here says nothing of the column.
            return domain.nullable()
                    ? Alternative.ANYTHING
                    : new Alternative(
                            Map.of(),
                            Set.of(),
                            Set.of(new Alternative.Season(
                                    term.variable(), term.steps().subList(0, last), part, domain)),
                            Set.of());
        }
        Domain outcomes = domain.type() == term.type().scale() ? domain : zones.onTheOtherScale(domain, null);
        Set<Alternative.Content> contents = test.check().pieces(term.type(), values).stream()
                .filter(piece -> !piece.text().isEmpty())
                .limit(MAX_PIECES)
                .map(piece -> new Alternative.Content(term.variable(), piece))
                .collect(Collectors.toSet());
        return new Alternative(
                Map.of(term.variable(), inputsFor(term.steps(), outcomes)), Set.of(), Set.of(), contents);
    }

    private Domain inputsFor(List<Step> steps, Domain outcomes) {
        Domain domain = outcomes;
        for (Step step : Lists.reverse(steps)) {
            domain = step.inputsFor(domain, zones);
        }
        return domain;
    }

    private Alternative withSeasons(Alternative alternative) {
        Alternative narrowed = alternative;
        for (Alternative.Season season : alternative.seasons()) {

            Domain times = alternative.domains().get(season.variable());
            Range span = times == null || times.ranges().isEmpty()
                    ? Range.ALL
                    : times.span().ranges().get(0);
            if (span.low() == null
                    || span.high() == null
                    || !span.low().finite()
                    || !span.high().finite()) {
                continue;
            }
            // The step before may move a time into the year before or after.
            int firstYear = Times.timeOf(span.low()).getYear() - 1;
            int lastYear = Times.timeOf(span.high()).getYear() + 1;
            if (lastYear - firstYear <= MAX_SEASON_YEARS && season.before().size() <= 1) {
                Domain local = season.part().inputsFor(season.numbers(), firstYear, lastYear);
                narrowed = narrowed.and(Alternative.of(season.variable(), inputsFor(season.before(), local)));
            }
        }
        return narrowed;
    }
}
