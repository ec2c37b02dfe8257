package dev.rekindle.catalog.apply;

import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.Fault;
import dev.rekindle.catalog.document.Document;
import dev.rekindle.catalog.document.Documents;
import dev.rekindle.catalog.document.JsonText;
import dev.rekindle.catalog.repository.Draft;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Drafts as documents: what was written, with the faults that were found. */
public final class Drafts {
    private Drafts() {}

    public static Document.Head head(Draft draft) {
        return Documents.stored(draft.document()).head(new ArrayList<>()).orElseThrow();
    }

    public static Map<String, @Nullable Object> shown(Draft draft) {
        return Documents.storedWithFaults(draft.document());
    }

    static boolean says(Draft draft, Entity<?> entity) {
        return Documents.stored(draft.document())
                .entity(entity.kind(), entity.name(), 0, new ArrayList<>())
                .filter(entity::saysTheSameAs)
                .isPresent();
    }

    static Draft of(Submission.Item item, List<Fault> faults) {
        Map<String, @Nullable Object> document = item.document().plain();
        document.put("kind", item.head().kind().name());
        document.put(
                "faults",
                faults.stream()
                        .map(fault -> new Fault("", 0, "", fault.field(), fault.message()).toString())
                        .toList());
        return new Draft(item.head().id(), 0, JsonText.write(document));
    }
}
