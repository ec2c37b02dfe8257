package dev.rekindle.formats;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.rekindle.core.FieldDigest;
import dev.rekindle.core.change.RunStep;
import dev.rekindle.core.event.Event;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads OpenLineage's run, job and dataset events. A dataset goes by its name alone, since hosts have many names. */
final class OpenLineage {
    private static final Pattern UUID_FORM = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final CharMatcher QUOTING = CharMatcher.anyOf("\\`");

    private OpenLineage() {}

    static boolean isEvent(JsonNode value) {
        return value.path("run").isObject()
                || value.path("job").isObject()
                || value.path("dataset").isObject();
    }

    static void read(JsonNode event, Consumer<Notice> out) {
        JsonNode dataset = event.path("dataset");
        if (dataset.path("facets").has("lifecycleStateChange")) {
            out.accept(Notice.Announced.orEverything(namesOf(dataset).toList()));
        }
        if (!event.has("run") && !event.has("eventType")) {
            return;
        }
        String run = Json.text(event.path("run").path("runId"));
        JsonNode outputs = event.path("outputs");
        if (run.isEmpty() || !(outputs.isArray() || outputs.isMissingNode() || outputs.isNull())) {
            throw new UnreadableException("An OpenLineage run event needs run.runId, and outputs must be an array.");
        }
        List<String> names =
                outputs.valueStream().flatMap(OpenLineage::namesOf).distinct().toList();
        RunStep.Stage stage =
                switch (Ascii.toUpperCase(Json.text(event.path("eventType")))) {
                    case "START" -> RunStep.Stage.STARTED;
                    case "COMPLETE", "FAIL", "ABORT" -> RunStep.Stage.ENDED;
                    case "RUNNING" -> RunStep.Stage.WRITING;
                    default -> names.isEmpty() ? null : RunStep.Stage.WRITING;
                };
        if (stage != null) {
            // An id that is no UUID need not be unique among jobs.
            String job = UUID_FORM.matcher(run).matches()
                    ? ""
                    : Json.text(event.path("job").path("name"));
            String id = new FieldDigest().text(run).text(job).hash().toString();
            boolean listable = names.isEmpty() || Event.Announcement.areTableNames(names);
            out.accept(new Notice.Run(new RunStep(id, stage, listable ? names : null)));
        }
    }

    /** Its own, those of the tables that it is stored for, and the one that it had before a rename. */
    private static Stream<String> namesOf(JsonNode dataset) {
        if (Json.text(dataset.path("name")).isBlank()) {
            throw new UnreadableException("An OpenLineage dataset needs a name.");
        }
        JsonNode facets = dataset.path("facets");
        return Stream.concat(
                        Stream.of(dataset, facets.path("lifecycleStateChange").path("previousIdentifier")),
                        facets.path("symlinks").path("identifiers").valueStream())
                .map(named -> QUOTING.removeFrom(Json.text(named.path("name"))))
                .filter(name -> !name.isBlank());
    }
}
