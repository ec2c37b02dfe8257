package dev.rekindle.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rekindle.core.source.Dialect;
import dev.rekindle.logs.read.Execution;
import dev.rekindle.logs.read.LogFormat;
import dev.rekindle.logs.read.LogReader;
import dev.rekindle.logs.workload.Workload;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to read logs, and the account of what they held. */
final class LogOptions {
    @Option(
            names = "--database",
            paramLabel = "NAME",
            description = "Take the reads of this database. Default: the only one in the log, or else the source's.")
    @Nullable
    String database;

    @Option(names = "--zone", paramLabel = "ZONE", description = "The zone of the log's times, such as Asia/Kolkata.")
    @Nullable
    ZoneId zone;

    @Option(
            names = "--prefix",
            paramLabel = "PREFIX",
            description = "The server's log_line_prefix, if users and databases are not recognised without it.")
    @Nullable
    String prefix;

    @Option(names = "--encoding", paramLabel = "NAME", description = "Default: UTF-8.")
    Charset encoding = UTF_8;

    @Option(names = "--limit", paramLabel = "N", description = "How many queries to take at most. Default: 5000.")
    int limit = 5_000;

    Workload read(List<Path> files, Dialect dialect) throws IOException {
        if (limit < 1 || limit > 50_000) {
            throw new IllegalArgumentException("--limit must be from 1 to 50000.");
        }
        Workload workload = new Workload(limit, database, dialect);
        for (Path file : files) {
            long unreadable = workload.unreadableLines();
            LogFormat format = read(file, workload.sink());
            Line.print(file + ": " + format.title());
            if (workload.unreadableLines() > unreadable) {
                Line.print("  Lines that could not be read: %d, up to line %d"
                        .formatted(workload.unreadableLines() - unreadable, workload.lastUnreadableLine()));
            }
        }
        return workload;
    }

    /** {@code -} is standard input. */
    LogFormat read(Path file, Execution.Sink sink) throws IOException {
        boolean piped = file.toString().equals("-");
        if (!piped && (Files.isDirectory(file) || !Files.isReadable(file))) {
            throw new IOException(file + " is not a file that can be read.");
        }
        try (InputStream in = piped ? System.in : new FileInputStream(file.toFile())) {
            return new LogReader(encoding, zone, prefix).read(in, sink);
        } catch (IOException e) {
            throw new IOException(file + ": " + e.getMessage(), e);
        }
    }

    static void printFound(Workload workload, Workload.Selection selection) {
        Line.print("Executions: %d, with %d statements, of which %d are reads"
                .formatted(workload.executions(), selection.statements(), selection.reads()));
        workload.period()
                .ifPresent(period -> Line.print("Period: " + period.lowerEndpoint() + " to " + period.upperEndpoint()));
        if (workload.timedReads() > 0) {
            Line.print("Source time: %s for the %d reads that have a duration"
                    .formatted(Line.seconds(workload.readSeconds()), workload.timedReads()));
        }
        if (!selection.databases().isEmpty()) {
            Line.print("Databases: " + String.join(", ", selection.databases())
                    + (selection.database() == null ? "" : "; taking " + selection.database()));
        }
    }

    static void printSkipped(Workload.Selection selection) {
        selection.skipped().forEach((why, count) -> Line.print("Skipped %d: %s".formatted(count, why.why())));
    }
}
