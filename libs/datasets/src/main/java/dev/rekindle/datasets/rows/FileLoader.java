package dev.rekindle.datasets.rows;

import dev.rekindle.core.Cancellation;
import dev.rekindle.core.dataset.TableShape;
import dev.rekindle.datasets.Datasets;
import dev.rekindle.datasets.Duck;
import dev.rekindle.datasets.Table;
import dev.rekindle.datasets.store.Disk;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/**
 * Makes staged rows of one file.
 *
 * @param id the dataset's
 * @param maxSize of a file, once it is unpacked
 */
public record FileLoader(Datasets datasets, String id, String draft, long maxSize) {
    /** As text, values take more room than in a binary format. */
    private static final int TEXT_GROWTH = 4;

    private static final int BUFFER = 64 << 10;

    /** Blocks. It refuses with {@code BAD_DATA} if the file cannot be read, or has bad rows that are not to be skipped. */
    public Table load(Path sent, Reading reading, TableShape shape, Findings findings, Cancellation cancellation) {
        Path unpacked = datasets.disk().newPath();
        try (Duck duck = datasets.connect(cancellation);
                Batches batches = new Batches(duck, datasets.stager(duck, id, draft), shape, findings)) {
            RowLoader loader = new RowLoader(shape, reading, batches, findings, new Allowance(maxSize, TEXT_GROWTH));
            try {
                read(reading.gzip() ? unpack(sent, unpacked, loader) : sent, loader, cancellation);
                batches.flush();
                if (!findings.allowStaging()) {
                    throw findings.refusal();
                }
                return batches.staged();
            } catch (RuntimeException e) {
                datasets.discard(batches.staged().files());
                throw e;
            }
        } catch (IOException e) {
            throw Disk.failed(e);
        } finally {
            Disk.remove(unpacked);
        }
    }

    private void read(Path file, RowLoader loader, Cancellation cancellation) throws IOException {
        switch (loader.reading.format()) {
            case CSV -> CsvRows.read(new TextFile(file, loader));
            case JSON -> JsonRows.read(new TextFile(file, loader));
            case ARROW -> ArrowRows.read(file, loader);
            case PARQUET -> {
                try (Duck reader = datasets.connect(cancellation)) {
                    ParquetRows.read(file, loader, reader, new Allowance(maxSize, 1));
                }
            }
        }
    }

    private Path unpack(Path packed, Path target, RowLoader loader) throws IOException {
        Allowance allowance = new Allowance(maxSize, 1);
        try (InputStream raw = Files.newInputStream(packed);
                InputStream in = new GZIPInputStream(raw, BUFFER);
                OutputStream out = Files.newOutputStream(target)) {
            byte[] buffer = new byte[BUFFER];
            for (int size = in.read(buffer); size >= 0; size = in.read(buffer)) {
                allowance.spend(size);
                out.write(buffer, 0, size);
            }
            return target;
        } catch (ZipException | EOFException e) {
            throw loader.refusal(0, "It is not in gzip's format, or is damaged or cut short.");
        }
    }
}
