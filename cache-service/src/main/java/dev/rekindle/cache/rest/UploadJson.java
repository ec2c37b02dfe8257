package dev.rekindle.cache.rest;

import dev.rekindle.catalog.kinds.Dataset;
import dev.rekindle.core.Labels;
import dev.rekindle.core.dataset.TableShape;
import dev.rekindle.datasets.Manifest;
import dev.rekindle.datasets.push.Chunk;
import dev.rekindle.datasets.push.Upload;
import io.vertx.core.json.JsonObject;
import java.util.List;

/** Uploads, their chunks and datasets, as the API shows them. */
final class UploadJson {
    private UploadJson() {}

    static JsonObject of(Upload upload) {
        Upload.Terms terms = upload.terms();
        JsonObject tables = new JsonObject();
        terms.tables().forEach((name, shape) -> tables.put(name, of(shape)));
        return new JsonObject()
                .put("id", upload.id())
                .put("name", terms.name())
                .put("dataset", terms.dataset())
                .put("owner", upload.owner())
                .put("mode", Labels.of(terms.mode()))
                .put("skipBadRows", terms.skipBadRows())
                .put("expires", upload.expires().toString())
                .put("tables", tables)
                .put("published", upload.outcome() == null ? null : JsonObject.mapFrom(upload.outcome()));
    }

    static JsonObject of(Chunk chunk) {
        return new JsonObject()
                .put("table", chunk.table())
                .put("chunk", chunk.name())
                .put("file", chunk.file())
                .put("bytes", chunk.received())
                .put("rows", chunk.rows())
                .put("skipped", chunk.wasTaken() ? chunk.bad() : 0)
                .put("refusal", chunk.refusal());
    }

    static List<JsonObject> badRowsOf(Chunk chunk) {
        return chunk.badRows().stream().map(JsonObject::mapFrom).toList();
    }

    static JsonObject of(String name, Dataset definition, Manifest manifest) {
        JsonObject tables = new JsonObject();
        manifest.tablesWith(definition.shapes())
                .forEach((table, stored) -> tables.put(
                        table,
                        of(stored.shape())
                                .put("rows", stored.rows())
                                .put("bytes", stored.bytes())
                                .put("files", stored.files().size())));
        return new JsonObject()
                .put("name", name)
                .put("version", manifest.version())
                .put("bytes", manifest.bytes())
                .put("tables", tables);
    }

    private static JsonObject of(TableShape shape) {
        List<JsonObject> columns = shape.columns().stream()
                .map(column -> new JsonObject()
                        .put("name", column.name())
                        .put("type", column.type().toString())
                        .put("required", column.required()))
                .toList();
        return new JsonObject().put("columns", columns).put("key", shape.key());
    }
}
