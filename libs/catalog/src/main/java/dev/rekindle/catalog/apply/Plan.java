package dev.rekindle.catalog.apply;

import static java.util.Objects.requireNonNull;

import dev.rekindle.catalog.Catalog;
import dev.rekindle.catalog.Change;
import dev.rekindle.catalog.Checks;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.EntityId;
import dev.rekindle.catalog.Fault;
import dev.rekindle.catalog.FaultsException;
import dev.rekindle.catalog.document.Document;
import dev.rekindle.catalog.repository.Commit;
import dev.rekindle.catalog.repository.Draft;
import dev.rekindle.catalog.repository.Snapshot;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What a submission would do to one snapshot. Making one refuses whatever is not allowed or not valid. */
final class Plan {
    /** Each draft is checked in a catalog of its own. */
    private static final int MAX_DRAFTS = 200;

    private final Snapshot latest;
    private final Catalog before;
    private final Author author;
    private final Precondition precondition;
    private final List<Applied> results = new ArrayList<>();
    private final List<Entity<?>> puts = new ArrayList<>();
    private final List<Draft> drafts = new ArrayList<>();
    private final List<EntityId> published = new ArrayList<>();
    private final List<Candidate> candidates = new ArrayList<>();

    /** One that has passed every check that needs no source. */
    record Candidate(Submission.Item item, Entity<?> entity, Catalog proposed) {}

    /** {@code found} holds what sources have said of the drafts. */
    Plan(
            Submission submission,
            Snapshot latest,
            Author author,
            Precondition precondition,
            Map<EntityId, List<Fault>> found) {
        this.latest = latest;
        this.before = latest.catalog();
        this.author = author;
        this.precondition = precondition;
        List<Submission.Item> drafted = new ArrayList<>();
        Set<EntityId> unread = new HashSet<>();
        Map<String, Submission.Item> changed = new HashMap<>();
        for (Submission.Item item : submission.items()) {
            if (item.head().draft()) {
                drafted.add(item);
            } else if (item.entity() == null) {
                unread.add(item.head().id());
            } else if (put(item.head(), item.entity())) {
                changed.put(item.head().id().toString(), item);
            }
        }
        Change change = new Change(puts, List.of());
        Catalog after = before.with(before.revision() + 1, change);
        List<Fault> faults = new ArrayList<>(submission.faults());
        for (Fault fault : Checks.of(before, change, after, author::mayName, unread)) {
            faults.add(requireNonNull(changed.get(fault.entity())).located(fault));
        }
        FaultsException.throwIfAny(faults);
        puts.forEach(entity -> candidates.add(
                new Candidate(requireNonNull(changed.get(entity.id().toString())), entity, after)));
        if (drafted.size() > MAX_DRAFTS) {
            throw new RekindleException(
                    ErrorCode.REQUEST_TOO_LARGE, "One apply may have at most " + MAX_DRAFTS + " drafts.");
        }
        drafted.forEach(
                item -> draft(item, after, found.getOrDefault(item.head().id(), List.of())));
    }

    Commit commit() {
        return new Commit(new Change(puts, List.of()), drafts, published, false);
    }

    Author author() {
        return author;
    }

    List<Candidate> candidates() {
        return candidates;
    }

    List<Applied> results() {
        return results;
    }

    static RekindleException denied(EntityId id) {
        return new RekindleException(ErrorCode.ACCESS_DENIED, "You may not write " + id + ".");
    }

    /** Says whether it changes anything. */
    private boolean put(Document.Head head, Entity<?> given) {
        Entity<?> old = before.find(given.id()).orElse(null);
        if (!author.mayWrite().test(given) || (old != null && !author.mayWrite().test(old))) {
            throw denied(given.id());
        }
        precondition.require(given.id(), old == null ? null : old.version());
        Entity<?> entity = old == null ? given : given.withSpec(given.spec().keeping(old.spec()));
        boolean unchanged = old != null && entity.saysTheSameAs(old);
        Draft draft = latest.drafts().get(entity.id());
        // Applying what is in force again, as a pipeline does, must not discard someone's draft.
        if (draft != null && author.mayDraft(Drafts.head(draft), before) && (!unchanged || Drafts.says(draft, given))) {
            published.add(entity.id());
        }
        if (old != null && unchanged) {
            results.add(new Applied(entity.id(), Applied.Action.UNCHANGED, old.version(), false, List.of()));
            return false;
        }
        if (old != null && head.version() != null && head.version() != old.version()) {
            throw new RekindleException(
                    ErrorCode.VERSION_CONFLICT,
                    "%s is at version %d, not %d. Get it again, or take out the version to overwrite it."
                            .formatted(entity.id(), old.version(), head.version()));
        }
        puts.add(entity);
        Applied.Action action = old == null ? Applied.Action.CREATED : Applied.Action.UPDATED;
        results.add(new Applied(entity.id(), action, old == null ? 0 : old.version(), false, List.of()));
        return true;
    }

    private void draft(Submission.Item item, Catalog after, List<Fault> found) {
        EntityId id = item.head().id();
        Draft old = latest.drafts().get(id);
        if (!author.mayDraft(item.head(), before) || (old != null && !author.mayDraft(Drafts.head(old), before))) {
            throw denied(id);
        }
        precondition.require(id, old == null ? null : old.version());
        published.remove(id);
        List<Fault> faults = Stream.of(item.faults(), faultsOf(item, after), found)
                .flatMap(List::stream)
                .limit(FaultsException.MAX)
                .map(item::located)
                .toList();
        Draft draft = Drafts.of(item, faults);
        Applied.Action action = Applied.Action.UNCHANGED;
        if (old == null || !old.document().equals(draft.document())) {
            drafts.add(draft);
            action = old == null ? Applied.Action.CREATED : Applied.Action.UPDATED;
        }
        results.add(new Applied(id, action, old == null ? 0 : old.version(), true, faults));
    }

    /** Checks tell things about other entities and about the source, so only one who could publish it gets them. */
    private List<Fault> faultsOf(Submission.Item item, Catalog after) {
        Entity<?> entity = item.entity();
        if (entity == null) {
            return List.of();
        }
        if (!author.mayWrite().test(entity)) {
            return List.of(Fault.in(entity.id(), "", "You may not publish it as it is."));
        }
        Catalog proposed = after.with(after.revision(), Change.put(entity));
        List<Fault> faults = Checks.of(after, Change.put(entity), proposed, author::mayName, Set.of());
        if (faults.isEmpty()) {
            candidates.add(new Candidate(item, entity, proposed));
        }
        return faults;
    }
}
