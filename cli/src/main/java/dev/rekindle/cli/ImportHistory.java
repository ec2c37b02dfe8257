package dev.rekindle.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.rekindle.client.HistoryClient;
import dev.rekindle.core.Threads;
import dev.rekindle.core.source.Dialect;
import dev.rekindle.logs.workload.LoggedQuery;
import dev.rekindle.logs.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Reads logs here, and sends Rekindle only the counts of the queries that are worth keeping. */
@Command(
        name = "import",
        sortOptions = false,
        description =
                "Add the reads in PostgreSQL or MySQL logs, or in CSV or JSON Lines of SQL, to the history, and warm them.")
final class ImportHistory implements Callable<Integer> {
    /** Well inside the server's limits, even if every character needs an escape. */
    private static final int BYTES_PER_REQUEST = 400_000;

    /** One is being written or parsed while the server stores another. */
    private static final int REQUESTS_AT_ONCE = 2;

    @Mixin
    Connection connection = new Connection();

    @Parameters(index = "0", paramLabel = "SOURCE")
    String source = "";

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "FILE",
            description = "It may be gzipped. - is standard input.")
    List<Path> files = List.of();

    @Mixin
    LogOptions logs = new LogOptions();

    @Option(
            names = "--map",
            paramLabel = "LOGGED=USER",
            description = "Warm that database user's queries as this user.")
    Map<String, String> users = new HashMap<>();

    @Option(
            names = "--as",
            paramLabel = "USER",
            description = "Warm the rest as this user. Default: the user of the same name, or if there is none, you.")
    @Nullable
    String otherwise;

    @Option(
            names = "--set",
            paramLabel = "NAME=VALUE",
            description = "A setting that the clients give when they connect.")
    Map<String, String> settings = new HashMap<>();

    @Option(names = "--dry-run", description = "Only say what the files hold. It needs no running Rekindle.")
    boolean dryRun;

    @Override
    public Integer call() throws IOException, InterruptedException {
        HistoryClient history = dryRun ? null : connection.client().history();
        // A wrong token or source shows before a long read.
        HistoryClient.Imported target = history == null ? null : history.add(source, List.of(), true);
        Workload workload = logs.read(files, target == null ? Dialect.POSTGRESQL : Dialect.valueOf(target.dialect()));
        Workload.Selection selection = workload.select(target == null ? null : target.database());
        LogOptions.printFound(workload, selection);
        LogOptions.printSkipped(selection);
        if (history != null) {
            return send(history, selection.queries());
        }
        Line.print("Would take %d reads of %d distinct queries"
                .formatted(selection.taken(), LoggedQuery.distinct(selection.queries())));
        return 0;
    }

    private int send(HistoryClient history, List<LoggedQuery> queries) throws IOException, InterruptedException {
        Report report = new Report();
        ExecutorService senders = Executors.newFixedThreadPool(REQUESTS_AT_ONCE, Threads.named("import"));
        try {
            List<List<LoggedQuery>> parts = LoggedQuery.inParts(queries, BYTES_PER_REQUEST);
            List<Future<HistoryClient.Imported>> replies = parts.stream()
                    .map(part -> senders.submit(() -> history.add(source, Lists.transform(part, this::logged), true)))
                    .toList();
            for (int i = 0; i < parts.size(); i++) {
                Streams.forEachPair(parts.get(i).stream(), replies.get(i).get().results().stream(), report::add);
            }
        } catch (ExecutionException e) {
            Throwable cause = requireNonNull(e.getCause());
            Throwables.throwIfInstanceOf(cause, IOException.class);
            Throwables.throwIfUnchecked(cause);
            throw new IOException(cause);
        } finally {
            senders.shutdownNow();
        }
        report.print();
        if (report.taken.isEmpty()) {
            System.err.println("error: Nothing was imported.");
            return 1;
        }
        Long run = history.add(source, List.of(), false).run();
        Line.print("Warming is run %d: rekindle job list --subject %s".formatted(run, source));
        return 0;
    }

    private HistoryClient.Logged logged(LoggedQuery query) {
        Map<String, String> all = new HashMap<>();
        settings.forEach((name, value) -> all.put(Ascii.toLowerCase(name), value));
        all.putAll(query.settings());
        return new HistoryClient.Logged(
                query.sql(),
                query.params(),
                all,
                users.containsKey(query.user()) ? users.get(query.user()) : otherwise,
                query.user(),
                query.meanMicros(),
                query.datedReads(),
                query.undatedReads());
    }

    /** What the server made of the queries. */
    private static final class Report {
        final List<LoggedQuery> taken = new ArrayList<>();
        private final Map<String, Long> readsByUser = new TreeMap<>();
        private final Map<String, Long> readsByNote = new TreeMap<>();
        private final Map<String, String> examples = new HashMap<>();

        void add(LoggedQuery query, HistoryClient.Outcome outcome) {
            if (outcome.user() != null) {
                taken.add(query);
                String logged = query.user().isEmpty() ? "" : " (" + query.user() + " in the log)";
                readsByUser.merge(outcome.user() + logged, query.reads(), Long::sum);
            }
            if (outcome.reason() != null) {
                String note =
                        (outcome.user() == null ? "Skipped %d: " : "Taken but not cacheable, %d: ") + outcome.reason();
                readsByNote.merge(note, query.reads(), Long::sum);
                examples.putIfAbsent(note, outcome.explanation() + " In: " + Line.brief(query.sql()));
            }
        }

        void print() {
            readsByNote.forEach(
                    (note, reads) -> Line.print(note.formatted(reads) + ", such as: " + examples.get(note)));
            Line.print("Took %d reads of %d distinct queries"
                    .formatted(taken.stream().mapToLong(LoggedQuery::reads).sum(), LoggedQuery.distinct(taken)));
            readsByUser.forEach((user, reads) -> Line.print("  %d as %s".formatted(reads, user)));
        }
    }
}
