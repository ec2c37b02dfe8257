package dev.rekindle.logs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rekindle.core.source.Dialect;
import dev.rekindle.logs.read.LogReader;
import dev.rekindle.logs.workload.LoggedQuery;
import dev.rekindle.logs.workload.Workload;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.TreeMap;

/** Reads logs that a test gives as text. */
final class Logs {
    private Logs() {}

    static Workload read(byte[] log, LogReader reader, int limit) throws IOException {
        Workload workload = new Workload(limit, null, Dialect.POSTGRESQL);
        reader.read(new ByteArrayInputStream(log), workload.sink());
        return workload;
    }

    static Workload.Selection select(String log) throws IOException {
        return read(log.getBytes(UTF_8), LogReader.USUAL, 100).select(null);
    }

    /** Each query as its count, user, SQL, parameters and settings. */
    static List<String> lines(Workload.Selection selection) {
        return selection.queries().stream()
                .map(query -> "%d %s: %s %s %s"
                        .formatted(
                                query.reads(),
                                query.user(),
                                query.sql(),
                                query.params(),
                                new TreeMap<>(query.settings())))
                .toList();
    }

    static Instant slotOf(LoggedQuery query) {
        return Instant.ofEpochSecond(query.datedReads()[0]);
    }
}
