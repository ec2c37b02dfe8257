package dev.rekindle.sql.footprint;

import dev.rekindle.core.footprint.Grain;
import dev.rekindle.core.footprint.RowFilter;
import dev.rekindle.core.footprint.Substring;
import dev.rekindle.core.footprint.TableRead;
import dev.rekindle.core.value.Domain;
import dev.rekindle.core.value.Range;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The rows of one occurrence that one query needs. Key lookups narrow it. */
final class Selection {
    /** A larger domain is widened to its span, which bounds the size of a ticket. */
    static final int MAX_RANGES = 1_000;

    private final Occurrence occurrence;
    /** What all the alternatives have in common, across every table. */
    private final Alternative common;

    private List<Alternative> alternatives;

    Selection(Occurrence occurrence, List<Alternative> needed) {
        this.occurrence = occurrence;
        common = needed.stream().reduce(Alternative::widenedTo).orElse(Alternative.ANYTHING);
        alternatives = Alternatives.bounded(needed.stream().map(alternative -> alternative.projectedOn(occurrence)));
    }

    Occurrence occurrence() {
        return occurrence;
    }

    /** Its variables that are in some equality which every needed row meets. */
    List<Integer> joinVariables() {
        return common.equalities().stream()
                .flatMap(Set::stream)
                .filter(occurrence::owns)
                .distinct()
                .sorted()
                .toList();
    }

    Set<Integer> equalTo(int variable) {
        return common.equalTo(variable);
    }

    /** Whether it picks rows by the values of some other column than this. */
    boolean isFilteredBesides(int variable) {
        return alternatives.stream()
                .allMatch(alternative -> alternative.domains().entrySet().stream()
                        .anyMatch(entry -> entry.getKey() != variable
                                && !entry.getValue().ranges().equals(List.of(Range.ALL))));
    }

    boolean needsRows() {
        return !alternatives.isEmpty();
    }

    void narrow(int variable, Domain keys) {
        alternatives = Alternatives.bounded(alternatives.stream().map(Alternative.of(variable, keys)::and));
    }

    List<RowFilter> filters() {
        return alternatives.stream().map(this::filter).distinct().toList();
    }

    Stream<TableRead> reads(ConstantValues values) {
        Map<String, Grain> grains = new HashMap<>();
        occurrence
                .glimpses()
                .forEach((column, glimpses) -> Glimpse.grain(glimpses, column.type(), values)
                        .ifPresent(grain -> grains.put(column.name(), grain)));
        List<RowFilter> filters = filters();
        return occurrence.relations().map(relation -> new TableRead(relation, occurrence.columns(), filters, grains));
    }

    private RowFilter filter(Alternative alternative) {
        Map<String, Domain> domains = new HashMap<>();
        alternative
                .domains()
                .forEach((variable, domain) -> domains.put(
                        occurrence.attribute(variable).name(),
                        domain.ranges().size() > MAX_RANGES ? domain.span() : domain));
        domains.values().removeIf(Domain::holdsEverything);
        List<Substring> substrings = alternative.contents().stream()
                .map(content -> new Substring(
                        occurrence.attribute(content.variable()).name(),
                        content.piece().text(),
                        content.piece().anyCase()))
                .filter(substring -> domains.containsKey(substring.column()))
                .sorted(Comparator.comparing(Substring::toString))
                .toList();
        return new RowFilter(domains, substrings);
    }
}
