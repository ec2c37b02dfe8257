package dev.rekindle.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DbtRunTest {
    private static final String NODES = """
            "model.p.sales": {"relation_name": "\\"app\\".\\"marts\\".\\"Sales\\"", "alias": "Sales", "meta": {"x": NaN}},
            "model.p.broken": {"relation_name": "`app`.`broken`"},
            "model.p.later": {"relation_name": "app.later"},
            "model.p.inline": {"alias": "inline", "config": {"materialized": "ephemeral"}},
            "seed.p.codes": {"name": "codes", "database": null, "schema": "raw", "alias": "country_codes"},
            "test.p.unique": {"relation_name": null, "schema": "audit", "alias": "unique"},
            "test.p.kept": {"relation_name": "[app].[audit].[kept]"}""";

    @TempDir
    Path target;

    @Test
    void whatWasBuiltOrFailedCounts() throws IOException {
        DbtRun run = read(
                "build",
                "a",
                "model.p.sales success",
                "model.p.broken error",
                "model.p.later skipped",
                "model.p.inline success",
                "seed.p.codes success",
                "test.p.unique pass",
                "test.p.kept fail",
                "operation.p.hook success");

        assertThat(run.relations())
                .containsExactly("app.marts.Sales", "app.broken", "raw.country_codes", "app.audit.kept");
        assertThat(run.doubt()).isNull();
    }

    @Test
    void aCommandThatOnlyCompilesBuildsNothing() throws IOException {
        assertThat(read("generate", "b", "model.p.sales success")).isEqualTo(new DbtRun("generate", List.of(), null));
    }

    @Test
    void anythingMayHaveBeenWrittenIfTheManifestCannotSay() throws IOException {
        assertThat(read("run", "b", "model.p.sales success").doubt()).contains("another command");
        assertThat(read("run", "a", "model.p.new success").doubt()).contains("model.p.new");
        assertThat(read("run-operation", "a").doubt()).contains("macro");
    }

    @Test
    void aMissingOrDamagedFileIsNamed() throws IOException {
        assertThatThrownBy(() -> DbtRun.read(target)).hasMessageContaining("There is no", "run_results.json");
        Files.writeString(target.resolve("run_results.json"), "{\"results\": [\n{");
        assertThatThrownBy(() -> DbtRun.read(target)).hasMessageContaining("run_results.json is not as dbt writes it");
    }

    private DbtRun read(String command, String manifestsInvocation, String... outcomes) throws IOException {
        String results = Stream.of(outcomes)
                .map(outcome -> "{\"unique_id\": \"%s\", \"status\": \"%s\"}".formatted((Object[]) outcome.split(" ")))
                .collect(Collectors.joining(","));
        Files.writeString(target.resolve("run_results.json"), """
                {"metadata": {"invocation_id": "a"}, "args": {"which": "%s"}, "results": [%s]}""".formatted(command, results));
        Files.writeString(target.resolve("manifest.json"), """
                {"metadata": {"invocation_id": "%s"}, "nodes": {%s}}""".formatted(manifestsInvocation, NODES));
        return DbtRun.read(target);
    }
}
