package dev.rekindle.catalog;

import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** The cause of an {@link ErrorCode#INVALID_DEFINITION}, for protocols that can list its faults one by one. */
public final class FaultsException extends RuntimeException {
    /** More are not reported, so nobody needs to look for more. */
    public static final int MAX = 100;

    private static final long serialVersionUID = 1;

    private final transient List<Fault> faults;

    private FaultsException(List<Fault> faults) {
        this.faults = faults;
    }

    public static void throwIfAny(List<Fault> faults) {
        if (!faults.isEmpty()) {
            throw refusal(faults);
        }
    }

    public static RekindleException refusal(List<Fault> faults) {
        List<Fault> shown = faults.stream()
                .sorted(Comparator.comparing(Fault::file).thenComparingInt(Fault::line))
                .limit(MAX)
                .toList();
        String message = shown.stream().map(Fault::toString).collect(Collectors.joining("\n"))
                + (faults.size() >= MAX ? "\nThere may be more faults than these " + MAX + "." : "");
        return new RekindleException(
                ErrorCode.INVALID_DEFINITION,
                ErrorCode.INVALID_DEFINITION.sqlState(),
                message,
                new FaultsException(shown));
    }

    public List<Fault> faults() {
        return faults;
    }
}
