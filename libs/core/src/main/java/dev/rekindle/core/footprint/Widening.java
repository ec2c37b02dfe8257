package dev.rekindle.core.footprint;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.List;

/** Makes a footprint smaller to hold. Whatever may affect the original may affect the outcome too. */
public final class Widening {
    private Widening() {}

    /** Replaces each domain of more ranges than this with its span, and forgets grains and substrings. */
    public static Footprint toRanges(Footprint footprint, int most) {
        return with(
                footprint,
                Lists.transform(
                        footprint.reads(),
                        read -> new TableRead(
                                read.table(),
                                read.columns(),
                                Lists.transform(read.filters(), filter -> toRanges(filter, most)))));
    }

    public static Footprint toTables(Footprint footprint) {
        return with(footprint, footprint.tables().stream().map(TableRead::whole).toList());
    }

    private static RowFilter toRanges(RowFilter filter, int most) {
        return new RowFilter(Maps.transformValues(
                filter.domains(), domain -> domain.ranges().size() > most ? domain.span() : domain));
    }

    private static Footprint with(Footprint footprint, List<TableRead> reads) {
        return new Footprint(reads, footprint.definitions(), footprint.guardsAccess(), footprint.expiresAt());
    }
}
