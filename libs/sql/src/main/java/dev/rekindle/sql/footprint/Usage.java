package dev.rekindle.sql.footprint;

import java.util.ArrayList;
import java.util.List;

/** Whether a column can have any bearing on the answer. A subquery's output has none until something uses it. */
final class Usage {
    private final List<Usage> inputs = new ArrayList<>();
    private boolean used;

    static Usage certain() {
        Usage usage = new Usage();
        usage.use();
        return usage;
    }

    boolean isUsed() {
        return used;
    }

    void needs(Usage input) {
        if (used) {
            input.use();
        } else {
            inputs.add(input);
        }
    }

    void use() {
        if (!used) {
            used = true;
            inputs.forEach(Usage::use);
        }
    }
}
