package dev.rekindle.sql.footprint;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.rekindle.core.value.Domain;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * One way in which a condition can hold.
 *
 * @param domains by variable
 * @param equalities pairs of variables
 * @param seasons tests of a month or a quarter, which wait until the years are known
 * @param contents text that variables with a domain must contain
 */
record Alternative(
        Map<Integer, Domain> domains, Set<Set<Integer>> equalities, Set<Season> seasons, Set<Content> contents) {
    static final Alternative ANYTHING = new Alternative(Map.of(), Set.of(), Set.of(), Set.of());

    record Season(int variable, List<Step> before, CalendarStep part, Domain numbers) {}

    record Content(int variable, Check.Piece piece) {}

    static Alternative of(int variable, Domain domain) {
        return new Alternative(Map.of(variable, domain), Set.of(), Set.of(), Set.of());
    }

    boolean isPossible() {
        return domains.values().stream().noneMatch(Domain::holdsNothing);
    }

    Alternative and(Alternative other) {
        Map<Integer, Domain> both = new HashMap<>(domains);
        other.domains.forEach((variable, domain) -> both.merge(variable, domain, Domain::intersect));
        return new Alternative(
                both,
                Sets.union(equalities, other.equalities).immutableCopy(),
                Sets.union(seasons, other.seasons).immutableCopy(),
                Sets.union(contents, other.contents).immutableCopy());
    }

    /** One that holds at least wherever either does. */
    Alternative widenedTo(Alternative other) {
        Map<Integer, Domain> either = new HashMap<>(domains);
        either.keySet().retainAll(other.domains.keySet());
        either.replaceAll((variable, domain) -> domain.union(requireNonNull(other.domains.get(variable))));
        return new Alternative(
                either,
                Sets.intersection(equalities, other.equalities).immutableCopy(),
                Sets.intersection(seasons, other.seasons).immutableCopy(),
                Sets.intersection(contents, other.contents).immutableCopy());
    }

    /** Whether they differ in one domain at most, so that {@link #widenedTo} adds nothing to them. */
    boolean adjoins(Alternative other) {
        return domains.keySet().equals(other.domains.keySet())
                && equalities.equals(other.equalities)
                && seasons.equals(other.seasons)
                && contents.equals(other.contents)
                && Maps.difference(domains, other.domains).entriesDiffering().size() <= 1;
    }

    /** The variable and all that it is equal to. */
    Set<Integer> equalTo(int variable) {
        Set<Integer> found = new TreeSet<>(Set.of(variable));
        for (int size = 0; size < found.size(); ) {
            size = found.size();
            equalities.stream()
                    .filter(pair -> !Collections.disjoint(pair, found))
                    .toList()
                    .forEach(found::addAll);
        }
        return found;
    }

    /** What it says of one occurrence's columns, directly or through equalities. */
    Alternative projectedOn(Occurrence occurrence) {
        Map<Integer, Domain> own = new HashMap<>();
        domains.forEach((variable, domain) -> equalTo(variable).stream()
                .filter(occurrence::owns)
                .forEach(column -> own.merge(column, domain, Domain::intersect)));
        return new Alternative(
                own,
                Set.of(),
                Set.of(),
                Set.copyOf(Sets.filter(contents, content -> occurrence.owns(content.variable()))));
    }
}
