package dev.rekindle.systemtests.deploy;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.rekindle.testkit.Commands;
import dev.rekindle.testkit.Repository;
import dev.rekindle.testkit.Unchecked;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;

/** What the chart renders, in the namespace {@code data}. */
record Release(List<JsonNode> resources) {
    static final ObjectMapper YAML = new YAMLMapper().enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);

    /** Each of {@code values} is the text of a file, and overrides those before it. */
    static Release render(String name, String... values) {
        return Unchecked.get(() -> {
            List<String> command = new ArrayList<>(
                    List.of(Repository.file("scripts/helm-template").toString(), name, "--namespace", "data"));
            Path directory = Files.createDirectories(
                    Repository.file("system-tests/target").resolve("values"));
            for (String text : values) {
                Path file = Files.writeString(directory.resolve(command.size() + ".yaml"), text);
                command.addAll(List.of("--values", file.toString()));
            }
            String output = Commands.run(directory, command);
            // Helm's warnings come first.
            return parse(output.substring(output.indexOf("---\n")));
        });
    }

    static Release parse(String manifests) {
        return new Release(
                Unchecked.get(() -> YAML.readerFor(JsonNode.class)
                                .<JsonNode>readValues(manifests)
                                .readAll())
                        .stream()
                        .filter(JsonNode::isObject)
                        .toList());
    }

    static String text(String fileInCheckout) {
        return Unchecked.get(() -> Files.readString(Repository.file(fileInCheckout)));
    }

    static String resource(String name) {
        return text("system-tests/src/test/resources/deploy/" + name);
    }

    static String name(JsonNode resource) {
        return resource.at("/metadata/name").asText();
    }

    static boolean selects(JsonNode selector, JsonNode labels) {
        return !selector.isEmpty()
                && selector.propertyStream().allMatch(label -> label.getValue().equals(labels.get(label.getKey())));
    }

    List<JsonNode> all(String kind) {
        return resources.stream()
                .filter(resource -> resource.path("kind").asText().equals(kind))
                .toList();
    }

    JsonNode get(String kind, String name) {
        return all(kind).stream()
                .filter(resource -> name(resource).equals(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError("There is no %s called %s".formatted(kind, name)));
    }

    Properties settings(String configMap) {
        String text =
                get("ConfigMap", configMap).at("/data/application.properties").asText();
        Properties settings = new Properties();
        Unchecked.run(() -> settings.load(new StringReader(text)));
        return settings;
    }

    /** The PromQL of the alerts and the dashboard. */
    List<String> expressions() {
        Stream<JsonNode> dashboards = all("ConfigMap").stream()
                .filter(map -> map.at("/metadata/labels").has("grafana_dashboard"))
                .flatMap(map -> map.path("data").valueStream())
                .map(json -> Unchecked.get(() -> new ObjectMapper().readTree(json.asText())));
        return Stream.concat(all("PrometheusRule").stream(), dashboards)
                .flatMap(document -> document.findValuesAsText("expr").stream())
                .toList();
    }
}
