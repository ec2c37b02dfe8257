package dev.rekindle.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Definitions, the audit log and the runs of jobs. Get one from {@link RekindleClient#catalog}. */
public final class CatalogClient {
    private static final Pattern NEXT_PAGE = Pattern.compile("<(/v1/catalog/[^>]*)>; rel=\"next\"");

    private final RekindleClient client;

    /**
     * What became of one document.
     *
     * @param action {@code created}, {@code updated} or {@code unchanged}
     * @param faults a draft's; otherwise null
     */
    public record Applied(
            String kind,
            String name,
            String action,
            long version,
            boolean draft,
            @Nullable List<String> faults) {}

    /** {@code docs/audit.md} describes the fields. */
    public record AuditRecord(
            long id,
            String time,
            String type,
            @Nullable String principal,
            @Nullable String assumed,
            String action,
            @Nullable String target,
            @Nullable String detail,
            long count) {}

    /** {@code docs/jobs.md} describes the fields. */
    public record Run(
            long id,
            String job,
            String subject,
            String cause,
            String state,
            int attempts,
            int failures,
            @Nullable String worker,
            long done,
            long total,
            @Nullable String outcome,
            String created,
            @Nullable String ended) {}

    CatalogClient(RekindleClient client) {
        this.client = client;
    }

    /** Applies files of YAML or JSON, given by their names, as one change. */
    public List<Applied> apply(Map<String, byte[]> files, boolean dryRun) throws IOException, InterruptedException {
        JsonNode reply = client.json(client.post("/v1/apply?dryRun=" + dryRun, files)
                .setHeader("Content-Type", "application/vnd.rekindle.files+json"));
        return List.of(RekindleClient.JSON.treeToValue(reply.get("results"), Applied[].class));
    }

    public List<Applied> apply(String definitions) throws IOException, InterruptedException {
        return apply(Map.of("", definitions.getBytes(UTF_8)), false);
    }

    public JsonNode get(String kind, String name, boolean draft) throws IOException, InterruptedException {
        return client.json(client.request(path(kind, name, draft)));
    }

    /** All of a kind that the caller may see, by name. */
    public List<JsonNode> list(String kind, boolean drafts) throws IOException, InterruptedException {
        List<JsonNode> items = new ArrayList<>();
        for (String page : pages(path(kind, null, drafts), "application/json")) {
            RekindleClient.JSON.readTree(page).path("items").forEach(items::add);
        }
        return items;
    }

    /** One entity, or without a name all of the kind, as documents that can be applied again. */
    public String yaml(String kind, @Nullable String name, boolean draft) throws IOException, InterruptedException {
        return String.join("", pages(path(kind, name, draft), "application/yaml"));
    }

    public void delete(String kind, String name, boolean draft) throws IOException, InterruptedException {
        client.send(client.request(path(kind, name, draft)).DELETE()).body().close();
    }

    /** The newest records that match. The filters are the parameters of {@code GET /v1/audit}. */
    public List<AuditRecord> audit(Map<String, String> filters, int limit) throws IOException, InterruptedException {
        return newest("/v1/audit", "records", AuditRecord[].class, filters, limit);
    }

    /** The newest runs that match. The filters are the parameters of {@code GET /v1/runs}. */
    public List<Run> runs(Map<String, String> filters, int limit) throws IOException, InterruptedException {
        return newest("/v1/runs", "runs", Run[].class, filters, limit);
    }

    public Run run(long id) throws IOException, InterruptedException {
        return RekindleClient.JSON.treeToValue(client.json(client.request("/v1/runs/" + id)), Run.class);
    }

    /** Asks for a run that warms the source's known queries. */
    public Run warm(String source) throws IOException, InterruptedException {
        return RekindleClient.JSON.treeToValue(
                client.json(client.post("/v1/warm", Map.of("source", source))), Run.class);
    }

    public Run cancelRun(long id) throws IOException, InterruptedException {
        return actOnRun(id, "cancel");
    }

    /** Returns the new run. */
    public Run repeatRun(long id) throws IOException, InterruptedException {
        return actOnRun(id, "repeat");
    }

    private Run actOnRun(long id, String action) throws IOException, InterruptedException {
        HttpRequest.Builder request = client.request("/v1/runs/" + id + "/" + action);
        return RekindleClient.JSON.treeToValue(
                client.json(request.POST(HttpRequest.BodyPublishers.noBody())), Run.class);
    }

    <T> List<T> newest(String path, String field, Class<T[]> type, Map<String, String> filters, int limit)
            throws IOException, InterruptedException {
        String query = query(filters);
        List<T> records = new ArrayList<>();
        String before = "";
        while (records.size() < limit) {
            JsonNode page = client.json(
                    client.request(path + "?limit=" + Math.min(1_000, limit - records.size()) + query + before));
            records.addAll(List.of(RekindleClient.JSON.treeToValue(page.get(field), type)));
            if (!page.hasNonNull("next")) {
                break;
            }
            before = "&before=" + page.get("next").asLong();
        }
        return records;
    }

    private List<String> pages(String first, String type) throws IOException, InterruptedException {
        List<String> pages = new ArrayList<>();
        for (String path = first; path != null; ) {
            HttpResponse<InputStream> response =
                    client.send(client.request(path).header("Accept", type));
            try (InputStream body = response.body()) {
                pages.add(new String(body.readAllBytes(), UTF_8));
            }
            var next = NEXT_PAGE.matcher(response.headers().firstValue("Link").orElse(""));
            path = next.matches() ? next.group(1) : null;
        }
        return pages;
    }

    /** The filters, each after an ampersand. */
    static String query(Map<String, String> filters) {
        return filters.entrySet().stream()
                .map(filter -> "&" + encoded(filter.getKey()) + "=" + encoded(filter.getValue()))
                .collect(Collectors.joining());
    }

    private static String path(String kind, @Nullable String name, boolean draft) {
        return "/v1/catalog/" + encoded(kind) + (name == null ? "" : "/" + encoded(name)) + "?draft=" + draft;
    }

    static String encoded(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
