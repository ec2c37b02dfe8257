package dev.rekindle.core.coherence;

import dev.rekindle.core.footprint.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One heartbeat's witnesses, by table. Any thread may ask. */
final class Testimony {
    static final Testimony NONE = new Testimony(List.of());

    /** Before every time, and after {@link Witness#NOT_YET}. */
    static final long UNWITNESSED = Witness.NOT_YET + 1;

    private final List<Heard> witnesses;
    private final Map<TableName, Long> known = new ConcurrentHashMap<>();

    private record Heard(Witness witness, Predicate<TableName> named) {
        boolean concerns(TableName table) {
            return witness.tables().isEmpty() || named.test(table);
        }
    }

    Testimony(List<Witness> witnesses) {
        this.witnesses = witnesses.stream()
                .map(witness -> new Heard(witness, TableName.calledAnyOf(witness.tables())))
                .toList();
    }

    /** The time up to which all the tables are witnessed, or {@link Witness#NOT_YET} if any must not be served. */
    long upTo(List<TableName> tables) {
        if (witnesses.isEmpty() || tables.isEmpty()) {
            return UNWITNESSED;
        }
        long least = Long.MAX_VALUE;
        for (TableName table : tables) {
            least = Math.min(least, known.computeIfAbsent(table, this::upTo));
        }
        return least;
    }

    private long upTo(TableName table) {
        long least = witnesses.stream()
                .filter(heard -> heard.concerns(table))
                .map(Heard::witness)
                .mapToLong(witness -> witness.problem() == null ? witness.upTo() : Witness.NOT_YET)
                .min()
                .orElse(UNWITNESSED);
        boolean partly = table.equals(TableName.ANY)
                && witnesses.stream()
                        .noneMatch(heard -> heard.witness().tables().isEmpty());
        return partly ? Math.min(least, UNWITNESSED) : least;
    }

    Optional<String> problemWith(Set<TableName> tables) {
        return witnesses.stream()
                .filter(heard ->
                        heard.witness().problem() != null && tables.stream().anyMatch(heard::concerns))
                .findFirst()
                .map(heard -> heard.witness().problem());
    }

    List<String> problems() {
        return witnesses.stream()
                .flatMap(heard -> Stream.ofNullable(heard.witness().problem()))
                .toList();
    }
}
