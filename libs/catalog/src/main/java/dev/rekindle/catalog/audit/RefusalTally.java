package dev.rekindle.catalog.audit;

import com.google.common.base.Strings;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Decides which refusals get a record. Equal ones that come together share one, and each principal and each node has an
 * allowance for a period, past which refusals are only counted. So a flood costs neither memory nor disk, and one
 * caller's does not hide another's refusals.
 */
final class RefusalTally {
    static final Duration PERIOD = Duration.ofMinutes(1);
    static final int PER_PRINCIPAL = 30;
    static final int PER_NODE = 300;

    private final Map<AuditRecord, Count> pending = new LinkedHashMap<>();
    private final Map<AuditRecord, Count> excess = new LinkedHashMap<>();
    private final Multiset<String> spent = HashMultiset.create();

    private static final class Count {
        final Instant first;
        long value;

        Count(Instant first) {
            this.first = first;
        }
    }

    synchronized void add(AuditRecord refusal) {
        AuditRecord same = refusal.at(Instant.EPOCH, 0);
        Count count = pending.get(same);
        String principal = Strings.nullToEmpty(refusal.principal());
        if (count == null
                && Math.max(spent.size(), pending.size()) < PER_NODE
                && spent.count(principal) < PER_PRINCIPAL) {
            spent.add(principal);
            count = new Count(refusal.time());
            pending.put(same, count);
        } else if (count == null) {
            AuditRecord summary = new AuditRecord(
                    Instant.EPOCH,
                    AuditRecord.Type.REFUSAL,
                    excess.size() < PER_NODE ? refusal.principal() : null,
                    null,
                    refusal.action(),
                    null,
                    "Too many to record one by one.",
                    0);
            count = excess.computeIfAbsent(summary, unused -> new Count(refusal.time()));
        }
        count.value++;
    }

    /** The records that are due. Ending the period renews the allowances, and adds the counts of what exceeded them. */
    synchronized List<AuditRecord> take(boolean endPeriod) {
        List<AuditRecord> records = new ArrayList<>();
        drain(pending, records);
        if (endPeriod) {
            drain(excess, records);
            spent.clear();
        }
        return records;
    }

    private static void drain(Map<AuditRecord, Count> counts, List<AuditRecord> records) {
        counts.forEach((refusal, count) -> records.add(refusal.at(count.first, count.value)));
        counts.clear();
    }
}
