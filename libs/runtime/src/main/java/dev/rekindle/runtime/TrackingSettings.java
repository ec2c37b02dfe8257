package dev.rekindle.runtime;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CaseFormat;
import com.google.common.base.Splitter;
import dev.rekindle.catalog.kinds.SourceSpec;
import dev.rekindle.core.tracking.Probe;
import dev.rekindle.core.tracking.QuietHours;
import dev.rekindle.core.tracking.Timing;
import dev.rekindle.core.tracking.Tracking;
import io.quarkus.runtime.configuration.ConfigurationException;
import java.util.ArrayList;
import java.util.List;

/** Reads a source's {@link Tracking} from its settings, and lays its entity over that. */
final class TrackingSettings {
    private static final Splitter WINDOWS = Splitter.on(';').trimResults().omitEmptyStrings();

    private TrackingSettings() {}

    /** {@code key} is the prefix of the source's settings, which a refusal names. */
    static Tracking configured(String key, RekindleConfig.Source source) {
        Timing timing = new Timing(
                source.refreshEvery().orElse(null),
                source.maxAge().orElse(null),
                source.idleAfter().orElse(null));
        timing.check((field, why) ->
                refuse(key + "." + CaseFormat.LOWER_CAMEL.to(CaseFormat.LOWER_HYPHEN, field) + " " + why));
        List<Probe> probes = source.probeSql().stream()
                .map(sql -> new Probe(List.of(), sql, source.probeEvery().orElse(null)))
                .toList();
        probes.forEach(probe -> probe.check((field, why) -> refuse(key + ".probe-" + field + " " + why)));
        Tracking.Kind kind = source.tracking().orElse(Tracking.Kind.STREAM);
        if (kind == Tracking.Kind.PUBLISHES) {
            refuse(key + ".tracking must be stream, events, probe or timer");
        }
        if (kind == Tracking.Kind.PROBE && probes.isEmpty()) {
            refuse(key + ".tracking is probe, so " + key + ".probe-sql must give the query to poll");
        }
        List<QuietHours> quiet = new ArrayList<>();
        try {
            WINDOWS.split(source.quietHours().orElse("")).forEach(text -> quiet.add(QuietHours.parse(text)));
        } catch (IllegalArgumentException e) {
            refuse(key + ".quiet-hours " + e.getMessage());
        }
        return new Tracking(kind, timing, probes, quiet);
    }

    static Tracking of(SourceSpec spec, Timing timing, Tracking configured) {
        return new Tracking(
                requireNonNullElse(spec.tracking(), configured.kind()),
                timing.over(configured.timing()),
                spec.probes().isEmpty() ? configured.probes() : spec.probes(),
                spec.quietHours().isEmpty()
                        ? configured.quietHours()
                        : spec.quietHours().stream().map(QuietHours::parse).toList());
    }

    /** What it has been given that has no effect. */
    static List<String> warnings(Tracking tracking) {
        List<String> warnings = new ArrayList<>();
        if (tracking.kind() != Tracking.Kind.PROBE && !tracking.probes().isEmpty()) {
            warnings.add("Its probes are not polled, because its tracking is not probe.");
        }
        if (tracking.isStream()
                && !(tracking.quietHours().isEmpty() && tracking.timing().equals(Timing.NONE))) {
            warnings.add("It is streamed, so quietHours, refreshEvery, maxAge and idleAfter have no effect.");
        }
        return warnings;
    }

    private static void refuse(String message) {
        throw new ConfigurationException(message + ".");
    }
}
