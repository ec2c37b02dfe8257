package dev.rekindle.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one dbt command may have written, from its artifacts. A node that failed counts, since it may have got part of
 * the way.
 *
 * @param relations without quotes
 * @param doubt why the list may be incomplete
 */
record DbtRun(
        String command, List<String> relations, @Nullable String doubt) {
    private static final String RESULTS = "run_results.json";
    private static final String MANIFEST = "manifest.json";
    private static final int MAX_NAME = 256;

    /** These report success for nodes that they only compile. */
    private static final Set<String> READING = Set.of("generate", "compile", "show", "parse", "list", "ls");

    private static final Set<String> BUILT_KINDS = Set.of("model", "seed", "snapshot");
    private static final Set<String> UNTOUCHED = Set.of("skipped", "no-op");

    /** Binding to records skips the SQL, which is most of a large manifest. */
    private static final ObjectMapper JSON = new ObjectMapper()
            // Python writes NaN as it is.
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS.mappedFeature())
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE);

    record Metadata(@Nullable String invocationId) {}

    record Arguments(@Nullable String which) {}

    record Result(
            @Nullable String uniqueId,
            @Nullable String status,
            @Nullable String relationName) {}

    record Results(
            @Nullable Metadata metadata,
            @Nullable Arguments args,
            @Nullable List<Result> results) {}

    record Config(@Nullable String materialized) {}

    record Node(
            @Nullable String relationName,
            @Nullable String database,
            @Nullable String schema,
            @Nullable String alias,
            @Nullable Config config) {
        @Nullable
        String relation() {
            return relationName != null || alias == null
                    ? relationName
                    : Stream.of(database, schema, alias)
                            .filter(Objects::nonNull)
                            .collect(Collectors.joining("."));
        }
    }

    record Manifest(@Nullable Metadata metadata, @Nullable Map<String, Node> nodes) {}

    static DbtRun read(Path target) throws IOException {
        Path file = Files.isRegularFile(target) ? target : target.resolve(RESULTS);
        Results run = parse(file, Results.class);
        if (run.results() == null || run.results().stream().anyMatch(one -> one == null || one.uniqueId() == null)) {
            throw new IOException(file + " is not dbt's " + RESULTS + ": it needs results, each with a unique_id.");
        }
        String command = run.args() == null || run.args().which() == null
                ? "unnamed"
                : run.args().which();
        if (READING.contains(command)) {
            return new DbtRun(command, List.of(), null);
        }
        if (command.replace('_', '-').equals("run-operation")) {
            return new DbtRun(command, List.of(), "dbt does not record what a macro writes.");
        }
        Manifest manifest = parse(file.resolveSibling(MANIFEST), Manifest.class);
        boolean sameCommand = Objects.equals(run.metadata(), manifest.metadata());
        Set<String> relations = new LinkedHashSet<>();
        for (Result result : run.results()) {
            String id = requireNonNull(result.uniqueId());
            Node node = manifest.nodes() == null || !sameCommand
                    ? null
                    : manifest.nodes().get(id);
            if (!mayHaveWritten(id, result, node)) {
                continue;
            }
            String relation = result.relationName() != null || node == null ? result.relationName() : node.relation();
            if (relation == null || relation.isBlank() || relation.length() > MAX_NAME) {
                String why = sameCommand ? " names no relation for " + id : " is from another command than " + RESULTS;
                return new DbtRun(command, List.of(), MANIFEST + why + ".");
            }
            relations.add(unquoted(relation));
        }
        return new DbtRun(command, List.copyOf(relations), null);
    }

    /** A test has a relation only if it stores its failures. */
    private static boolean mayHaveWritten(String id, Result result, @Nullable Node node) {
        String kind = id.substring(0, Math.max(0, id.indexOf('.')));
        boolean storesFailures =
                kind.equals("test") && (result.relationName() != null || (node != null && node.relationName() != null));
        boolean ephemeral = node != null
                && node.config() != null
                && "ephemeral".equals(node.config().materialized());
        return (BUILT_KINDS.contains(kind) || storesFailures)
                && !ephemeral
                && !UNTOUCHED.contains(String.valueOf(result.status()));
    }

    private static String unquoted(String relation) {
        return relation.replaceAll("(?<=^|\\.)\\[|](?=\\.|$)|[\"`]", "");
    }

    private static <T> T parse(Path file, Class<T> type) throws IOException {
        if (!Files.isRegularFile(file)) {
            throw new IOException("There is no " + file + ". Give the folder that dbt writes to, usually target.");
        }
        try {
            return Optional.ofNullable(JSON.readValue(file.toFile(), type))
                    .orElseThrow(() -> new IOException(file + " holds nothing."));
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            throw new IOException(
                    "%s is not as dbt writes it%s: %s"
                            .formatted(file, at == null ? "" : ", at line " + at.getLineNr(), e.getOriginalMessage()),
                    e);
        }
    }
}
