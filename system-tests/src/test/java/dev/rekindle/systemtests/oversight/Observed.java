package dev.rekindle.systemtests.oversight;

import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Standalone;
import java.util.Map;

/** One standalone Rekindle that audits as often as its budget lets it, and sends traces. It stops with the JVM. */
final class Observed {
    static final Postgres POSTGRES = Postgres.start();
    static final Collector COLLECTOR = new Collector();
    static final Standalone REKINDLE = Standalone.start(
            POSTGRES.url(),
            Map.of("REKINDLE_AUDITING_ENABLED", "true"),
            "--set=rekindle.refresh.inspect-every=200ms",
            "--set=rekindle.auditing.interval=50ms",
            "--set=quarkus.otel.exporter.otlp.endpoint=" + COLLECTOR.url(),
            "--set=quarkus.otel.exporter.otlp.protocol=http/protobuf",
            "--set=quarkus.otel.bsp.schedule.delay=100ms",
            "--set=quarkus.otel.traces.sampler.arg=1",
            "--source=warehouse=" + POSTGRES.url(),
            "--set=rekindle.sources.warehouse.tracking=probe",
            "--set=rekindle.sources.warehouse.probe-sql=select 1, 2",
            "--set=rekindle.sources.warehouse.max-age=1h",
            "--source=trial=" + POSTGRES.url());
    static final Endpoint ADMIN = REKINDLE.endpoint();

    private Observed() {}
}
