package dev.rekindle.engine;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ObjectArrays;
import dev.rekindle.core.Labels;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.query.Asker;
import dev.rekindle.core.query.Cacheability;
import dev.rekindle.core.query.Query;
import dev.rekindle.core.query.Request;
import dev.rekindle.core.query.Usage;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** One key's reads since the last report. A hit takes no lock, and adds to one counter. */
final class Tally {
    /** More callers than this are counted without their names. */
    private static final int MAX_ASKERS = 8;

    private static final int MAX_ASKER_WEIGHT = 32 * 1024;

    private final Keys.Keyed keyed;
    private final Query asked;
    private final Share others = new Share(null);
    private volatile Share[] shares = {};
    private volatile boolean warm;
    private volatile long revision;

    private Usage slower = Usage.NONE;
    private long resultBytes;
    private Cacheability.@Nullable Bypass bypass;
    private boolean crowded;

    private static final class Share {
        final @Nullable Asker asker;
        final LongAdder hits = new LongAdder();
        long slowerReads;

        Share(@Nullable Asker asker) {
            this.asker = asker;
        }
    }

    Tally(Keys.Keyed keyed, Query asked) {
        this.keyed = keyed;
        this.asked = asked;
    }

    void hit(Request request, Asker asker) {
        shareOf(request, asker).hits.increment();
    }

    /** Counts a read that was no hit. */
    synchronized void add(Request request, Asker asker, Usage read, long bytes, Cacheability.@Nullable Bypass why) {
        bypass = why == null ? bypass : why;
        shareOf(request, asker).slowerReads++;
        slower = slower.plus(read);
        resultBytes = Math.max(resultBytes, bytes);
    }

    /** Takes what has been counted, or gives null if that is nothing. */
    synchronized Event.@Nullable Reads drain() {
        long hits = others.hits.sumThenReset();
        boolean unnamed = hits + others.slowerReads > 0;
        others.slowerReads = 0;
        List<Event.AskedBy> askers = new ArrayList<>();
        for (Share share : shares) {
            long own = share.hits.sumThenReset();
            hits += own;
            if (own + share.slowerReads > 0) {
                askers.add(new Event.AskedBy(requireNonNull(share.asker), own + share.slowerReads));
            }
            share.slowerReads = 0;
        }
        crowded = unnamed && askers.size() < shares.length;
        Usage usage = Usage.ofHits(hits).plus(slower);
        slower = Usage.NONE;
        if (usage.reads() == 0) {
            return null;
        }
        long wouldHaveHit = usage.bypassed().getOrDefault(Labels.of(Cacheability.Reason.SHADOW), 0L);
        return new Event.Reads(
                keyed.key(),
                keyed.query(),
                warm ? usage.hits() + wouldHaveHit : 0,
                warm ? usage.stale() + usage.misses() + usage.shared() : 0,
                revision,
                new Event.Asked(
                        keyed.subject(),
                        keyed.shape(),
                        keyed.query().clearance() == null ? null : asked,
                        askers,
                        usage,
                        resultBytes,
                        usage.bypasses() > 0 ? bypass : null));
    }

    /** Whether callers who had stopped asking kept others from being named, before the last drain. */
    synchronized boolean wasCrowded() {
        return crowded;
    }

    private Share shareOf(Request request, Asker asker) {
        if (request.warm() && (!warm || asker.revision() > revision)) {
            demandedAt(asker.revision());
        }
        Share[] known = shares;
        for (Share share : known) {
            if (isSame(requireNonNull(share.asker), asker)) {
                return share;
            }
        }
        return known.length == MAX_ASKERS ? others : admit(asker);
    }

    private synchronized void demandedAt(long allowedAt) {
        warm = true;
        revision = Math.max(revision, allowedAt);
    }

    private synchronized Share admit(Asker asker) {
        for (Share share : shares) {
            if (asker.equals(share.asker)) {
                return share;
            }
        }
        if (shares.length == MAX_ASKERS || asker.weight() > MAX_ASKER_WEIGHT) {
            return others;
        }
        Share share = new Share(asker);
        shares = ObjectArrays.concat(shares, share);
        return share;
    }

    /** The name comes first, since it nearly always tells two apart. */
    private static boolean isSame(Asker first, Asker second) {
        return first.login().equals(second.login()) && first.equals(second);
    }
}
