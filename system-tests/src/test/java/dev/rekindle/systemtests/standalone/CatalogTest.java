package dev.rekindle.systemtests.standalone;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rekindle.testkit.Endpoint;
import dev.rekindle.testkit.Json;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** The entity API. */
class CatalogTest {
    private static final Endpoint ADMIN = Shop.ENDPOINT;

    @Test
    void whatIsShownAppliesBackUnchanged() {
        ADMIN.apply("""
                kind: group
                name: Sales / Nørth
                ---
                kind: User
                name: ana+bi@example.com
                description: "two\\nlines 😀"
                groups: Sales / Nørth
                attributes: {country: no, switch: [on, 1.10, "null", 007]}
                """);
        ADMIN.as("ana+bi@example.com");
        JsonNode user = json(Shop.admin().get("/v1/catalog/User/{name}", "ana+bi@example.com"));
        assertThat(user.path("attributes").toString())
                .isEqualTo("{\"country\":[\"no\"],\"switch\":[\"on\",\"1.10\",\"null\",\"007\"]}");
        assertThat(json(Shop.admin().get("/v1/catalog/groups/{name}", "Sales / Nørth"))
                        .path("kind")
                        .asText())
                .isEqualTo("Group");
        for (String kind : List.of("User", "Group", "Token", "Source")) {
            for (String type : List.of("application/yaml", "application/json")) {
                Response shown = Shop.admin().accept(type).get("/v1/catalog/" + kind);
                assertThat(shown.contentType()).isEqualTo(type);
                assertThat(shown.asString()).doesNotContain("hash");
                JsonNode applied = json(Shop.admin().body(shown.asByteArray()).post("/v1/apply"));
                assertThat(applied.findValuesAsText("action")).containsOnly("unchanged");
            }
        }
    }

    @Test
    void versionsGuardWrites() {
        String path = "/v1/catalog/Folder/versioned";
        Response created = Shop.admin()
                .header("If-None-Match", "*")
                .body("description: one")
                .put(path);
        assertThat(created.statusCode()).isEqualTo(201);
        String first = created.header("ETag");
        assertThat(Shop.admin().get(path).header("ETag")).isEqualTo(first);
        assertThat(Shop.admin().header("If-None-Match", first).get(path).statusCode())
                .isEqualTo(304);
        assertThat(Shop.admin().body("description: one").put(path).header("ETag"))
                .isEqualTo(first);
        assertConflict(Shop.admin()
                .header("If-None-Match", "*")
                .body("description: two")
                .put(path));

        String second = Shop.admin()
                .header("If-Match", first)
                .body("description: two")
                .put(path)
                .header("ETag");
        assertThat(second).isNotNull().isNotEqualTo(first);
        assertConflict(Shop.admin()
                .header("If-Match", first)
                .body("description: three")
                .put(path));
        assertConflict(Shop.admin()
                .body("{description: three, version: " + first + "}")
                .put(path));
        assertConflict(Shop.admin().header("If-Match", first).delete(path));
        assertThat(Shop.admin().header("If-Match", second).delete(path).statusCode())
                .isEqualTo(204);
        Shop.assertProblem(Shop.admin().get(path), 404, "not-found", "Folder/versioned");
    }

    @Test
    void oneFaultAppliesNothingAndAllAreReported() {
        Response refused = apply("""
                kind: Folder
                name: fine
                ---
                kind: User
                name: broken
                disabled: hunter2
                grups: [a]
                ---
                kind: Folder
                name: orphan
                folder: nowhere
                """, "");
        Shop.assertProblem(
                refused, 422, "invalid-definition", "line 11: Folder/orphan: folder: There is no Folder/nowhere.");
        JsonNode faults = Json.read(refused.asString()).path("faults");
        assertThat(faults.findValuesAsText("line")).containsExactly("6", "7", "11");
        assertThat(faults.findValuesAsText("field")).containsExactly("disabled", "grups", "folder");
        assertThat(refused.asString()).doesNotContain("hunter2");
        assertThat(Shop.admin().get("/v1/catalog/Folder/fine").statusCode()).isEqualTo(404);
    }

    @Test
    void dryRunChangesNothingEvenIfMisspelt() {
        String folder = "{kind: Folder, name: dry}";
        assertThat(json(apply(folder, "?dryRun=true")).findValuesAsText("action"))
                .containsExactly("created");
        Shop.assertProblem(apply(folder, "?dry-run=true"), 400, "invalid-request", "dryRun");
        assertThat(Shop.admin().get("/v1/catalog/Folder/dry").statusCode()).isEqualTo(404);
    }

    @Test
    void draftLeavesTheEntityInForceUntilItIsPublished() {
        ADMIN.apply("{kind: Folder, name: drafted, description: old}");
        ADMIN.apply("{kind: Folder, name: drafted, description: new, folder: later, colour: red, draft: true}");
        ADMIN.apply("{kind: Folder, name: drafted, description: old}");
        String path = "/v1/catalog/Folder/drafted";
        assertThat(json(Shop.admin().get(path)).path("description").asText()).isEqualTo("old");
        assertThat(json(Shop.admin().get("/v1/catalog/Folder?draft=true"))
                        .at("/items/0/faults/0")
                        .asText())
                .startsWith("colour: There is no such field.");

        ADMIN.apply("{kind: Folder, name: drafted, description: new}");
        assertThat(json(Shop.admin().get(path)).path("description").asText()).isEqualTo("new");
        assertThat(Shop.admin().get(path + "?draft=true").statusCode()).isEqualTo(404);
    }

    @Test
    void grantsGovernListingAndWriting() {
        ADMIN.apply("""
                - {kind: User, name: editor}
                - {kind: Folder, name: team}
                - {kind: Folder, name: team-a, folder: team}
                - {kind: Folder, name: team-hidden, folder: team-a}
                - {kind: Folder, name: vault}
                - {kind: Grant, name: team, on: Folder/team, to: {users: editor}, access: read-write}
                - {kind: Grant, name: team-hidden, on: Folder/team-hidden, to: {users: editor}, access: deny}
                """);
        String token = "Bearer " + ADMIN.as("editor").token();
        Supplier<RequestSpecification> editor = () -> Shop.anonymous().header("Authorization", token);

        JsonNode page = json(editor.get().get("/v1/catalog/Folder?limit=1"));
        assertThat(page.findValuesAsText("name")).containsExactly("team");
        JsonNode last = json(editor.get()
                .get("/v1/catalog/Folder?limit=1&after=" + page.path("next").asText()));
        assertThat(last.findValuesAsText("name")).containsExactly("team-a");
        assertThat(last.has("next")).isFalse();
        assertThat(json(editor.get().get("/v1/catalog/User")).path("items")).isEmpty();
        assertThat(editor.get().get("/v1/catalog/Folder/vault").statusCode()).isEqualTo(404);
        assertThat(editor.get().delete("/v1/catalog/Folder/vault").statusCode()).isEqualTo(404);

        assertThat(editor.get()
                        .body("folder: team")
                        .put("/v1/catalog/Folder/team-b")
                        .statusCode())
                .isEqualTo(201);
        for (String forbidden : List.of(
                "{kind: Folder, name: vault, folder: team}",
                "{kind: Folder, name: vault, folder: team, draft: true}",
                "{kind: Folder, name: team-b, folder: vault}",
                "{kind: Folder, name: team-b, folder: missing}",
                "{kind: User, name: editor, administrator: true, folder: team}")) {
            Shop.assertProblem(editor.get().body(forbidden).post("/v1/apply"), 403, "access-denied", "may not write");
        }
        Response inUse = editor.get().delete("/v1/catalog/Folder/team-a");
        Shop.assertProblem(inUse, 422, "invalid-definition", "while it is in use");
        assertThat(inUse.asString()).doesNotContain("hidden");
        assertThat(editor.get().post("/v1/purge-catalog").statusCode()).isEqualTo(403);
        assertThat(Shop.admin().post("/v1/purge-catalog").statusCode()).isEqualTo(204);
        assertThat(editor.get().get("/v1/catalog/Folder/team-b").statusCode()).isEqualTo(200);
    }

    @Test
    void deletingAUserTakesTheirTokens() {
        ADMIN.apply("{kind: User, name: leaver}");
        String token = "Bearer " + ADMIN.as("leaver").token();
        ADMIN.delete("User", "leaver");
        ADMIN.apply("{kind: User, name: leaver}");
        assertThat(Shop.anonymous()
                        .header("Authorization", token)
                        .get("/v1/catalog/Folder")
                        .statusCode())
                .isEqualTo(401);
    }

    private static Response apply(String yaml, String parameters) {
        return Shop.admin().body(yaml.getBytes(UTF_8)).post("/v1/apply" + parameters);
    }

    private static JsonNode json(Response response) {
        assertThat(response.statusCode()).as(response.asString()).isEqualTo(200);
        return Json.read(new String(response.asByteArray(), UTF_8));
    }

    private static void assertConflict(Response response) {
        Shop.assertProblem(response, 412, "version-conflict", "is at version");
    }
}
