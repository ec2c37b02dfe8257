package dev.rekindle.catalog.audit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RefusalTallyTest {
    private final RefusalTally tally = new RefusalTally();

    @Test
    void equalRefusalsShareARecord() {
        IntStream.range(0, 500).forEach(n -> refuse("ana", "same"));
        assertThat(tally.take(false)).map(AuditRecord::count).containsExactly(500L);
    }

    @Test
    void aFloodIsCountedAndHidesNobodyElse() {
        List<AuditRecord> records = new ArrayList<>();
        for (int n = 0; n < 10_000; n++) {
            refuse(null, "path " + n);
            records.addAll(tally.take(false));
        }
        refuse("ana", "hers");
        records.addAll(tally.take(true));
        assertThat(records)
                .hasSize(RefusalTally.PER_PRINCIPAL + 2)
                .map(AuditRecord::detail)
                .contains("hers");
        assertThat(records.stream().mapToLong(AuditRecord::count).sum()).isEqualTo(10_001);
    }

    @Test
    void manyPrincipalsAreBoundedToo() {
        IntStream.range(0, 10_000).forEach(n -> refuse("user " + n, ""));
        List<AuditRecord> records = tally.take(true);
        assertThat(records).hasSize(2 * RefusalTally.PER_NODE + 1);
        assertThat(records.stream().mapToLong(AuditRecord::count).sum()).isEqualTo(10_000);
    }

    private void refuse(String principal, String detail) {
        tally.add(new AuditRecord(Instant.now(), AuditRecord.Type.REFUSAL, principal, null, "denied", null, detail, 1));
    }
}
