package dev.rekindle.catalog.document;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import dev.rekindle.catalog.Checks;
import dev.rekindle.catalog.Entity;
import dev.rekindle.catalog.EntityId;
import dev.rekindle.catalog.Fault;
import dev.rekindle.catalog.Kind;
import dev.rekindle.catalog.Properties;
import dev.rekindle.catalog.SecretRef;
import dev.rekindle.catalog.Spec;
import dev.rekindle.catalog.kinds.Kinds;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One definition as it was written, which may not be valid. */
public final class Document {
    private static final Set<String> ENVELOPE =
            ImmutableSet.of("kind", "name", "folder", "description", "properties", "version", "draft");
    private static final Pattern STEP = Pattern.compile("\\[(\\d{1,9})]|([^.\\[]+)");
    private static final Pattern URL_WITH_PASSWORD =
            Pattern.compile("://[^/@:\\s]{0,256}:[^@\\s]{1,1024}@|[?&](ssl)?password=");

    private final String file;
    private final Node.Fields root;

    /**
     * What even a draft must get right.
     *
     * @param version the one that it was written from
     */
    public record Head(
            Kind<?> kind,
            String name,
            @Nullable String folder,
            @Nullable Long version,
            boolean draft) {
        public EntityId id() {
            return kind.id(name);
        }
    }

    Document(String file, Node.Fields root) {
        this.file = file;
        this.root = root;
        // A draft is shown with its faults, and what is shown can be applied.
        root.fields().remove("faults");
    }

    /** Takes the kind and the name from elsewhere, if it has none of its own. */
    public Document defaulting(EntityId id) {
        Map<String, Node> fields = new LinkedHashMap<>();
        fields.put("kind", new Node.Text(root.line(), id.kind()));
        fields.put("name", new Node.Text(root.line(), id.name()));
        fields.putAll(root.fields());
        return new Document(file, new Node.Fields(root.line(), fields));
    }

    public Optional<Head> head(List<Fault> faults) {
        int earlier = faults.size();
        Binder binder = binder("", faults);
        Optional<Kind<?>> kind = Optional.ofNullable(binder.optional(root.fields(), "kind", String.class))
                .flatMap(Kinds::named);
        String name = Strings.nullToEmpty(binder.optional(root.fields(), "name", String.class));
        String folder = binder.optional(root.fields(), "folder", String.class);
        Long version = binder.optional(root.fields(), "version", Long.class);
        boolean draft = Boolean.TRUE.equals(binder.optional(root.fields(), "draft", Boolean.class));
        if (kind.isEmpty()) {
            faults.add(fault("", "kind", "It must be one of " + Kinds.names() + "."));
        } else {
            Checks.ofName(kind.get(), name).ifPresent(message -> faults.add(fault("", "name", message)));
        }
        return faults.size() > earlier
                ? Optional.empty()
                : kind.map(known -> new Head(known, name, folder, version, draft));
    }

    public <S extends Spec> Optional<Entity<S>> entity(Kind<S> kind, String name, long version, List<Fault> faults) {
        Binder binder = binder(kind.id(name).toString(), faults);
        String folder = binder.optional(root.fields(), "folder", String.class);
        String description = binder.optional(root.fields(), "description", String.class);
        Properties properties = binder.optional(root.fields(), "properties", Properties.class);
        S spec = binder.record(root.fields(), kind.type(), "", ENVELOPE);
        return spec == null || binder.failed()
                ? Optional.empty()
                : Optional.of(new Entity<>(
                        kind,
                        name,
                        version,
                        folder,
                        description,
                        Objects.requireNonNullElse(properties, Properties.NONE),
                        spec));
    }

    /** The fields that seem to hold a secret itself. A draft is shown as it was written, so it may have none. */
    public List<Fault> exposedSecrets(Head head) {
        List<Fault> faults = new ArrayList<>();
        findSecrets(
                root,
                RecordType.Slot.of(head.kind().type(), false),
                "",
                path -> faults.add(fault(
                        head.id().toString(),
                        path,
                        "Even in a draft, a secret is given by reference: env:NAME or file:/path.")));
        return faults;
    }

    /** A fault at the line of the field, or of the nearest thing around it that was written. */
    public Fault fault(String entity, String field, String message) {
        Node node = root;
        for (var step = STEP.matcher(field); step.find(); ) {
            if (step.group(2) != null && node instanceof Node.Fields object) {
                node = object.fields().getOrDefault(step.group(2), node);
            } else if (step.group(1) != null && node instanceof Node.Items list) {
                int index = Integer.parseInt(step.group(1));
                node = index < list.items().size() ? list.items().get(index) : node;
            }
        }
        return new Fault(file, node.line(), entity, field, message);
    }

    /** As maps, lists and strings. */
    public Map<String, @Nullable Object> plain() {
        return root.plain();
    }

    private Binder binder(String entity, List<Fault> faults) {
        return new Binder((field, message) -> faults.add(fault(entity, field, message)));
    }

    private static void findSecrets(Node node, RecordType.@Nullable Slot slot, String path, Consumer<String> found) {
        RecordType.Slot element = slot == null ? null : Iterables.getLast(slot.arguments(), null);
        if (node instanceof Node.Items list) {
            list.items().forEach(item -> findSecrets(item, element == null ? slot : element, path, found));
        } else if (node instanceof Node.Fields object) {
            Map<String, RecordType.Component> known =
                    slot != null && slot.type().isRecord()
                            ? RecordType.of(slot.type()).components()
                            : Map.of();
            object.fields()
                    .forEach((name, value) -> findSecrets(
                            value,
                            known.containsKey(name) ? known.get(name).slot() : element,
                            (path.isEmpty() ? "" : path + ".") + SyntaxException.quotable(name),
                            found));
        } else if (node instanceof Node.Text scalar && scalar.text() != null) {
            boolean secret = slot == null
                    ? Ascii.toLowerCase(path).matches(".*(pas+w|pass$|pwd|secret|token|credential).*")
                    : slot.type() == SecretRef.class;
            if (secret
                    ? !scalar.text().matches("(env|file):.*")
                    : URL_WITH_PASSWORD.matcher(scalar.text()).find()) {
                found.accept(path);
            }
        }
    }
}
