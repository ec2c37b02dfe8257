package dev.rekindle.datasets.push;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.Maps;
import dev.rekindle.catalog.audit.AuditRecord;
import dev.rekindle.catalog.audit.AuditTable;
import dev.rekindle.catalog.kinds.Dataset;
import dev.rekindle.catalog.kinds.Kinds;
import dev.rekindle.catalog.repository.Database;
import dev.rekindle.core.Cancellation;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.FieldDigest;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.dataset.TableShape;
import dev.rekindle.datasets.DataFile;
import dev.rekindle.datasets.Datasets;
import dev.rekindle.datasets.Drafts;
import dev.rekindle.datasets.Manifest;
import dev.rekindle.datasets.Publication;
import dev.rekindle.datasets.Table;
import dev.rekindle.datasets.Version;
import dev.rekindle.datasets.rows.FileLoader;
import dev.rekindle.datasets.rows.Findings;
import dev.rekindle.datasets.rows.Reading;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Takes chunks for uploads. Each is checked and staged as it comes, and all that an upload has is in the repository and
 * the store, so any process can take its next request. Every method blocks.
 */
public final class Uploads {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][\\w.-]{0,127}");
    private static final Pattern ID = Pattern.compile("[0-9a-f-]{36}");

    final Database database;
    final Datasets datasets;
    final Quotas quotas;
    final Duration expiry;

    /**
     * Leave for a chunk to be sent.
     *
     * @param held what its owner's other chunks count toward the quota
     */
    public record Slot(Upload upload, String table, String name, long held) {}

    /**
     * What an upload is to be opened for.
     *
     * @param tables or none, for all of the dataset's
     * @param size the bytes that will be sent, or 0 if that is not known
     */
    public record Wish(
            Upload.Mode mode,
            List<String> tables,
            boolean skipBadRows,
            long size,
            @Nullable String name) {}

    /** A chunk's bytes, on local disk. */
    public record Received(Path path, long bytes, String digest) {}

    /** An upload lasts for {@code expiry} after it was last used. */
    public Uploads(Database database, Datasets datasets, Quotas quotas, Duration expiry) {
        this.database = database;
        this.datasets = datasets;
        this.quotas = quotas;
        this.expiry = expiry;
    }

    /** With a name that one of the caller's uploads has, it gives that one, published or not. */
    public Upload open(Pusher pusher, String dataset, Wish wish) {
        Dataset definition = pusher.requirePushing(dataset);
        Optional.ofNullable(wish.name()).ifPresent(Uploads::requireName);
        try (Version version = datasets.open(dataset)) {
            Upload.Terms terms = termsOf(dataset, wish, definition, version.manifest());
            String id = UUID.randomUUID().toString();
            return database.write(handle -> {
                UploadRows rows = new UploadRows(handle);
                Upload named =
                        wish.name() == null ? null : rows.named(version.head().id(), pusher.name(), wish.name());
                if (named != null) {
                    return resumed(rows, named, terms);
                }
                requireRoom(definition, terms, version.manifest(), 0);
                quotas.requireUploads(rows.openFor(pusher.name()) + 1);
                quotas.requireUser(rows.sizesFor(pusher.name()).received() + wish.size());
                rows.insert(id, version.head().id(), pusher.name(), terms, expiry);
                return rows.get(id);
            });
        }
    }

    /** Someone else's is not found. */
    public Upload get(Pusher pusher, String id) {
        if (!ID.matcher(id).matches()) {
            throw UploadRows.missing();
        }
        Upload upload = database.run(handle -> new UploadRows(handle).get(id));
        if (!owns(pusher, upload)) {
            throw UploadRows.missing();
        }
        pusher.requirePushing(upload.terms().dataset());
        return upload;
    }

    public List<Upload> list(Pusher pusher, String dataset) {
        pusher.requirePushing(dataset);
        String id = datasets.head(dataset).id();
        return database.run(handle -> new UploadRows(handle).on(id)).stream()
                .filter(upload -> owns(pusher, upload))
                .toList();
    }

    public List<Chunk> chunks(Upload upload) {
        return database.run(handle -> new UploadRows(handle).chunks(upload.id()));
    }

    /** One that has been published stays so. The sweep removes the files of any other. */
    public void delete(Pusher pusher, String id) {
        Upload upload = get(pusher, id);
        database.write(handle -> Drafts.end(handle, upload.id()));
    }

    public void deleteChunk(Pusher pusher, String id, String table, String name) {
        Upload upload = get(pusher, id);
        String spelt = upload.terms().table(table);
        requireName(name);
        database.write(handle -> {
                    UploadRows rows = new UploadRows(handle);
                    requireOpen(rows.lock(id, expiry));
                    Optional<Chunk> chunk = rows.chunk(id, spelt, name);
                    rows.remove(id, spelt, name);
                    return chunk;
                })
                .ifPresent(chunk -> datasets.discard(chunk.files()));
    }

    /** Makes the checks that need none of the chunk's bytes. {@code size} is 0 if it is not known. */
    public Slot admit(Pusher pusher, String id, String table, String name, long size) {
        Upload upload = get(pusher, id);
        String spelt = upload.terms().table(table);
        requireName(name);
        requireKeyToUpsert(upload.terms(), spelt);
        quotas.requireFile(size);
        long held = database.run(handle -> {
            UploadRows rows = new UploadRows(handle);
            rows.lock(id, expiry);
            long repeated = rows.chunk(id, spelt, name)
                    .filter(Chunk::wasTaken)
                    .map(Chunk::received)
                    .orElse(0L);
            return Math.max(0, rows.sizesFor(upload.owner()).received() - repeated);
        });
        quotas.requireUser(held + size);
        return new Slot(upload, spelt, name, held);
    }

    /** Gives the chunk as it now stands in the upload, where it may have been refused. A repeat gets the first one's. */
    public Chunk add(Pusher pusher, Slot slot, Received file, Reading reading, Cancellation cancellation) {
        Upload upload = slot.upload();
        String digest = new FieldDigest()
                .text(file.digest())
                .text(reading.withFile("").toString())
                .hash()
                .toString();
        Optional<Chunk> earlier = database.run(handle -> {
            UploadRows rows = new UploadRows(handle);
            return earlier(rows, rows.get(upload.id()), slot, digest);
        });
        if (earlier.isPresent()) {
            return earlier.get();
        }
        Chunk chunk = load(slot, file, reading, digest, cancellation);
        Dataset definition = pusher.requirePushing(upload.terms().dataset());
        Chunk standing = chunk;
        try (Version version = datasets.open(upload.terms().dataset())) {
            standing = database.write(handle -> {
                UploadRows rows = new UploadRows(handle);
                return earlier(rows, rows.lock(upload.id(), expiry), slot, digest)
                        .orElseGet(() -> {
                            rows.put(upload.id(), chunk);
                            UploadRows.Sizes sizes = rows.sizesOf(upload.id());
                            quotas.requireChunks(sizes.count());
                            quotas.requireUser(rows.sizesFor(upload.owner()).received());
                            requireRoom(definition, upload.terms(), version.manifest(), sizes.stored());
                            return chunk;
                        });
            });
        } catch (RekindleException e) {
            // If the repository failed, it may have taken the chunk all the same.
            if (e.code() != ErrorCode.REPOSITORY_UNAVAILABLE) {
                datasets.discard(chunk.files());
            }
            throw e;
        }
        if (!standing.equals(chunk)) {
            datasets.discard(chunk.files());
        }
        return standing;
    }

    /** Unless {@code expectedChunks} is 0, the upload must have that many. Asking again gives the same outcome. */
    public Upload.Outcome publish(Pusher pusher, String id, long expectedChunks) {
        return new UploadPublisher(this, pusher, get(pusher, id)).publish(expectedChunks);
    }

    /** Removes a table's rows and columns. One that the dataset declares is then empty. */
    public void dropTable(Pusher pusher, String dataset, String table) {
        pusher.requirePushing(dataset);
        try (Publication next = datasets.begin(dataset, new Cancellation())) {
            if (next.base().manifest().table(table).isEmpty()) {
                throw new RekindleException(ErrorCode.NOT_FOUND, "No such table has been published.");
            }
            next.drop(table);
            next.alongside((handle, published) ->
                    audit(handle, pusher, dataset, "Version %d, without %s.".formatted(published.version(), table)));
            next.commit();
        }
    }

    static void audit(Handle handle, Pusher pusher, String dataset, String detail) {
        String target = Kinds.DATASET.id(dataset).toString();
        AuditTable.insert(
                handle,
                List.of(new AuditRecord(
                        Instant.now(), AuditRecord.Type.CHANGE, pusher.name(), null, "published", target, detail, 1)));
    }

    private static Upload.Terms termsOf(String dataset, Wish wish, Dataset definition, Manifest current) {
        Map<String, TableShape> shapes = new TreeMap<>(Comparator.comparing(Ascii::toLowerCase));
        shapes.putAll(Maps.transformValues(current.tables(), Table::shape));
        shapes.putAll(definition.shapes());
        Upload.Terms all = new Upload.Terms(
                dataset, wish.mode(), new LinkedHashMap<>(shapes), false, wish.skipBadRows(), wish.name());
        Set<String> named = wish.tables().stream().map(all::table).collect(Collectors.toSet());
        named.forEach(table -> requireKeyToUpsert(all, table));
        return named.isEmpty()
                ? all
                : new Upload.Terms(
                        dataset,
                        wish.mode(),
                        Maps.filterKeys(all.tables(), named::contains),
                        true,
                        wish.skipBadRows(),
                        wish.name());
    }

    private Upload resumed(UploadRows rows, Upload named, Upload.Terms wanted) {
        if (named.outcome() == null && !named.terms().equals(wanted)) {
            throw new RekindleException(
                    ErrorCode.VERSION_CONFLICT,
                    "Upload %s has that name, with another mode or other tables. Delete it, or use another name."
                            .formatted(named.id()));
        }
        return rows.lock(named.id(), expiry);
    }

    private Chunk load(Slot slot, Received file, Reading reading, String digest, Cancellation cancellation) {
        Upload upload = slot.upload();
        Findings findings = new Findings(upload.terms().skipBadRows());
        List<DataFile> files = List.of();
        String refusal = null;
        try {
            files = new FileLoader(datasets, upload.datasetId(), upload.id(), quotas.perFile())
                    .load(
                            file.path(),
                            reading,
                            requireNonNull(upload.terms().tables().get(slot.table())),
                            findings,
                            cancellation)
                    .files();
        } catch (RekindleException e) {
            if (e.code() != ErrorCode.BAD_DATA) {
                throw e;
            }
            refusal = e.getMessage();
        }
        return new Chunk(
                slot.table(),
                slot.name(),
                reading.file(),
                digest,
                file.bytes(),
                files,
                findings.count(),
                findings.listed(),
                refusal);
    }

    /** The same chunk, if it has been taken already. Another under its name is refused, since one of the two would be lost. */
    private static Optional<Chunk> earlier(UploadRows rows, Upload upload, Slot slot, String digest) {
        Optional<Chunk> taken =
                rows.chunk(upload.id(), slot.table(), slot.name()).filter(Chunk::wasTaken);
        if (taken.isEmpty()) {
            requireOpen(upload);
        } else if (!taken.get().digest().equals(digest)) {
            throw new RekindleException(
                    ErrorCode.VERSION_CONFLICT,
                    "Chunk %s of %s was sent with other content or options. Delete it first, or use another name."
                            .formatted(slot.name(), slot.table()));
        }
        return taken;
    }

    /** Counts only what is sure to stay. The publish has the last word. */
    private void requireRoom(Dataset definition, Upload.Terms terms, Manifest current, long staged) {
        long staying = current.tables().entrySet().stream()
                .filter(table ->
                        terms.mode() == Upload.Mode.APPEND || !terms.tables().containsKey(table.getKey()))
                .mapToLong(table -> table.getValue().bytes())
                .sum();
        if (staged > 0 || terms.mode() == Upload.Mode.APPEND) {
            quotas.requireDataset(definition, staying + staged);
        }
    }

    private static boolean owns(Pusher pusher, Upload upload) {
        return pusher.administrator() || pusher.name().equals(upload.owner());
    }

    private static void requireOpen(Upload upload) {
        if (upload.outcome() != null) {
            throw new RekindleException(ErrorCode.VERSION_CONFLICT, "The upload has been published. Open another.");
        }
    }

    private static void requireName(String name) {
        if (!NAME.matcher(name).matches()) {
            throw new RekindleException(
                    ErrorCode.INVALID_REQUEST,
                    "The name of an upload or a chunk has 1 to 128 letters, digits and . _ -, and starts with a letter or digit.");
        }
    }

    private static void requireKeyToUpsert(Upload.Terms terms, String table) {
        if (terms.mode() == Upload.Mode.UPSERT
                && requireNonNull(terms.tables().get(table)).key().isEmpty()) {
            throw new RekindleException(
                    ErrorCode.INVALID_REQUEST,
                    "An upsert needs a key, and %s has none. Give it one, or append.".formatted(table));
        }
    }
}
