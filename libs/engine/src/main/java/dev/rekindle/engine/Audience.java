package dev.rekindle.engine;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The reads that are waiting for one fill. No caller's code runs under its lock. */
final class Audience {
    private final Runnable onEmpty;
    private final Set<Member> members = new LinkedHashSet<>();
    private boolean closed;

    /**
     * A waiting read.
     *
     * @param freshAt the fill holds every commit before this moment
     * @param started it is the read that started the source query
     */
    record Member(Read read, long freshAt, boolean started) {}

    /** {@code onEmpty} runs when the last member's caller leaves. */
    Audience(Runnable onEmpty) {
        this.onEmpty = onEmpty;
    }

    /** Returns false once it is closed. */
    boolean add(Member member) {
        synchronized (this) {
            if (closed) {
                return false;
            }
            members.add(member);
        }
        member.read().cancellation.onCancel(reason -> {
            member.read().answer.completeExceptionally(reason);
            if (wasLast(member)) {
                onEmpty.run();
            }
        });
        return true;
    }

    synchronized boolean isEmpty() {
        return members.isEmpty();
    }

    synchronized boolean closeIfEmpty() {
        closed |= members.isEmpty();
        return members.isEmpty();
    }

    /** Closes it, and hands over the members. */
    synchronized List<Member> dismiss() {
        closed = true;
        List<Member> all = List.copyOf(members);
        members.clear();
        return all;
    }

    /** Closes it, and hands over all but the first member. */
    synchronized List<Member> dismissAllButFirst() {
        closed = true;
        List<Member> others = members.stream().skip(1).toList();
        others.forEach(members::remove);
        return others;
    }

    synchronized Optional<Member> first() {
        return members.stream().findFirst();
    }

    private synchronized boolean wasLast(Member member) {
        return members.remove(member) && members.isEmpty();
    }
}
