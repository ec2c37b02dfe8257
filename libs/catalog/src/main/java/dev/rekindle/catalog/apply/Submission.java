package dev.rekindle.catalog.apply;

import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.EntityId;
import dev.rekindle.catalog.Fault;
import dev.rekindle.catalog.FaultsException;
import dev.rekindle.catalog.document.Document;
import dev.rekindle.catalog.document.Documents;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The documents of one apply, read as far as they can be without a catalog.
 *
 * @param faults those that refuse it, which a draft's own do not
 */
public record Submission(List<Item> items, List<Fault> faults) {
    /** {@code entity} is null if there are faults. */
    record Item(
            Document document, Document.Head head, @Nullable Entity<?> entity, List<Fault> faults) {
        Fault located(Fault fault) {
            return document.fault(fault.entity(), fault.field(), fault.message());
        }
    }

    /** Takes each file's content by its name. */
    public static Submission of(Map<String, byte[]> files) {
        List<Fault> faults = new ArrayList<>();
        List<Document> documents = new ArrayList<>();
        files.forEach((name, content) -> documents.addAll(Documents.read(name, content, faults)));
        if (documents.isEmpty() && faults.isEmpty()) {
            throw new RekindleException(ErrorCode.INVALID_REQUEST, "There are no definitions in it.");
        }
        return of(documents, faults);
    }

    /** One document, which need not repeat its kind and its name. */
    public static Submission of(EntityId id, byte[] content) {
        List<Fault> faults = new ArrayList<>();
        List<Document> documents = Documents.read("", content, faults);
        FaultsException.throwIfAny(faults);
        Submission submission =
                of(documents.stream().map(document -> document.defaulting(id)).toList(), faults);
        if (documents.size() != 1
                || submission.items.stream().anyMatch(item -> !item.head().id().equals(id))) {
            throw new RekindleException(
                    ErrorCode.INVALID_REQUEST, "The body must be one definition, of the kind and name in the path.");
        }
        return submission;
    }

    private static Submission of(List<Document> documents, List<Fault> faults) {
        Map<List<Object>, Item> items = new LinkedHashMap<>();
        for (Document document : documents) {
            if (faults.size() >= FaultsException.MAX) {
                throw FaultsException.refusal(faults);
            }
            document.head(faults).ifPresent(head -> {
                List<Fault> own = new ArrayList<>();
                Entity<?> entity =
                        document.entity(head.kind(), head.name(), 0, own).orElse(null);
                faults.addAll(head.draft() ? document.exposedSecrets(head) : own);
                Item first = items.putIfAbsent(List.of(head.id(), head.draft()), new Item(document, head, entity, own));
                if (first != null) {
                    faults.add(document.fault(
                            head.id().toString(),
                            "name",
                            "It is defined twice: see " + first.document().fault("", "", "") + "."));
                }
            });
        }
        return new Submission(List.copyOf(items.values()), faults);
    }
}
