package dev.rekindle.sql.dialect;

import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.query.Cacheability.Bypass;
import dev.rekindle.core.query.Cacheability.Reason;
import dev.rekindle.core.source.Dialect;
import dev.rekindle.sql.dialect.Dictionary.Relation;
import dev.rekindle.sql.dialect.Dictionary.Storage;
import dev.rekindle.sql.tree.From;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Every relation that some SQL may read, through its views, and whether its answer can be cached. */
public final class Reach {
    private static final int MAX_RELATIONS = 1_000;

    private final Dictionary dictionary;
    private final Map<TableName, Relation> relations = new LinkedHashMap<>();
    private final Deque<Relation> unread = new ArrayDeque<>();
    private boolean known = true;
    private boolean readsFiles;
    private @Nullable Bypass bypass;

    private Reach(Dictionary dictionary) {
        this.dictionary = dictionary;
    }

    public static Reach of(String sql, Dictionary dictionary) {
        Reach reach = new Reach(dictionary);
        reach.read(sql, null);
        return reach.followed();
    }

    /** With the relation itself. */
    public static Reach of(Relation relation, Dictionary dictionary) {
        Reach reach = new Reach(dictionary);
        reach.add(relation);
        return reach.followed();
    }

    public Collection<Relation> relations() {
        return Collections.unmodifiableCollection(relations.values());
    }

    /** Whether it can read no table but its {@link #relations}. */
    public boolean isKnown() {
        return known;
    }

    /** Whether its rows come from those alone. */
    public boolean isClosed() {
        return known && !readsFiles;
    }

    public @Nullable Bypass bypass() {
        return bypass;
    }

    private Reach followed() {
        for (Relation next = unread.poll(); next != null; next = unread.poll()) {
            if (next.definition() != null && relations.size() <= MAX_RELATIONS) {
                read(next.definition(), next.name().schema());
            } else if (next.storage() == Storage.VIEW) {
                known = false;
                // Elsewhere no definition can ever be had, and the whole source stands in for it.
                if (dictionary.dialect() != Dialect.UNKNOWN) {
                    refuse(Reason.UNKNOWN_READS, "The view %s cannot be read. Grant SHOW VIEW on it.", next.name());
                }
            } else if (next.storage() == Storage.SYSTEM || next.storage() == Storage.UNTRACKED) {
                known = false;
                refuse(Reason.UNTRACKED_RELATION, "Changes to %s cannot be tracked.", next.name());
            }
        }
        return this;
    }

    private void read(String sql, @Nullable String ofView) {
        Named named = dictionary.namedIn(sql);
        // A view may read what this login cannot see, which only a name that is certain would show.
        known &= named.complete()
                && (ofView == null
                        || named.maybe().isEmpty()
                        || !named.relations().isEmpty());
        for (From.Named relation : named.relations()) {
            List<Relation> found = dictionary.resolve(relation.schema(), relation.name(), ofView);
            known &= !found.isEmpty();
            found.forEach(this::add);
        }
        named.maybe()
                .forEach(name ->
                        dictionary.resolve(name.schema(), name.name(), ofView).forEach(this::add));
        new TreeSet<>(named.functions()).forEach(this::call);
    }

    private void add(Relation relation) {
        if (relations.putIfAbsent(relation.name(), relation) == null) {
            unread.add(relation);
        }
    }

    private void call(String function) {
        switch (dictionary.function(function)) {
            case SCALAR, AGGREGATE, PURE -> {}
            case CLOCK -> refuse(Reason.TIME_DEPENDENT, "It moves with the clock, through %s.", function);
            case CHANCE -> refuse(Reason.VOLATILE_FUNCTION, "It calls the volatile function %s.", function);
            case READS_FILES -> readsFiles = true;
            case UNKNOWN -> {
                known = false;
                if (function.equals(Named.UNFOLLOWED)) {
                    refuse(
                            Reason.UNKNOWN_READS,
                            "It uses %s.",
                            "a variable, a sequence or a form that is not followed");
                } else if (dictionary.dialect() != Dialect.UNKNOWN) {
                    refuse(Reason.UNKNOWN_READS, "What %s() reads is not known.", function);
                }
            }
        }
    }

    private void refuse(Reason reason, String explanation, Object subject) {
        bypass = bypass != null ? bypass : new Bypass(reason, explanation.replace("%s", subject.toString()));
    }
}
