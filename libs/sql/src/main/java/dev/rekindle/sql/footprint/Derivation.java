package dev.rekindle.sql.footprint;

import dev.rekindle.core.source.Dialect;
import dev.rekindle.sql.tree.NotFollowedException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntPredicate;

/** What is gathered while one shape is analysed, and the limits on that work. */
final class Derivation {
    private static final int MAX_RELATIONS = 200;
    private static final int MAX_DEPTH = 400;
    private static final int MAX_WORK = 200_000;
    private static final int MAX_CONSTANTS = 256;

    final Catalog catalog;
    final List<Occurrence> occurrences = new ArrayList<>();
    final List<Constant> constants = new ArrayList<>();
    final List<ClockReading> clockReadings = new ArrayList<>();
    /** The statement's literals that were looked at, by position. The outcome holds only where they are the same. */
    final Map<Integer, String> pinned = new HashMap<>();

    /** Whether the clock is read in some way that is not among the {@link #clockReadings}. */
    boolean readsExactTime;

    private int variables;
    private int relations;
    private int depth;
    private int work;

    Derivation(Catalog catalog) {
        this.catalog = catalog;
    }

    /** Other dialects let a clause name an output, and show a column that is not grouped by. */
    boolean isLenient() {
        return catalog.dialect() != Dialect.POSTGRESQL;
    }

    /** How the text spells a name from the catalog. */
    String spelling(String name) {
        return isLenient() ? name.toLowerCase(Locale.ROOT) : name;
    }

    int newVariable() {
        return variables++;
    }

    int nextVariable() {
        return variables;
    }

    /** Picks out the variables made from that one until now. */
    IntPredicate variablesSince(int first) {
        int end = variables;
        return variable -> variable >= first && variable < end;
    }

    /** Returns false if there are too many to work out, so that the condition must go unfollowed. */
    boolean register(Constant constant) {
        return constants.size() < MAX_CONSTANTS && constants.add(constant);
    }

    /** Views and common tables are expanded at each use, which can multiply. */
    void countRelation() {
        if (++relations > MAX_RELATIONS) {
            throw new NotFollowedException("more than " + MAX_RELATIONS + " uses of relations");
        }
    }

    void countWork(int amount) {
        work += amount;
        if (work > MAX_WORK) {
            throw new NotFollowedException("a query this large");
        }
    }

    /** Each text's depth is bounded, but views and common tables stack one text on another. */
    void nested(int cost, Runnable step) {
        depth += cost;
        if (depth > MAX_DEPTH) {
            throw new NotFollowedException("a query this deep");
        }
        countWork(1);
        step.run();
        depth -= cost;
    }
}
