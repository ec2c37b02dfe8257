package dev.rekindle.datasets.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.base.Utf8;
import com.google.common.collect.Lists;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.dataset.ColumnType;
import dev.rekindle.core.dataset.TableShape;
import dev.rekindle.sql.screen.Relations.Time;
import dev.rekindle.sql.tree.Expression.Binary;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.TimeMilliVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.util.ValueVectorUtility;

/** Reads Arrow's IPC formats. Each value is written out exactly and read as text is, so the same checks hold. */
final class ArrowRows {
    private static final long MAX_BATCH = 256L << 20;

    private final RowLoader loader;
    private final ArrowStreamReader reader;
    private long row;

    private ArrowRows(RowLoader loader, ArrowStreamReader reader) {
        this.loader = loader;
        this.reader = reader;
    }

    static void read(Path path, RowLoader loader) {
        try (BufferAllocator memory = new RootAllocator(MAX_BATCH);
                FileChannel file = FileChannel.open(path);
                ArrowStreamReader reader = ArrowInput.open(file, memory)) {
            new ArrowRows(loader, reader).read();
        } catch (RekindleException e) {
            throw e;
        } catch (OutOfMemoryException e) {
            throw loader.refusal(0, "A record batch may take up to 256 MiB. Write smaller ones.");
        } catch (IOException | RuntimeException e) {
            // The library reports damage with whichever exception it runs into.
            throw loader.refusal(0, "It is not an Arrow stream or file, or is damaged or cut short.");
        }
    }

    private void read() throws IOException {
        VectorSchemaRoot batch = reader.getVectorSchemaRoot();
        int[] columns =
                new Names(loader).columnsOf(Lists.transform(batch.getSchema().getFields(), Field::getName), 0);
        while (reader.loadNextBatch()) {
            ValueVectorUtility.validateFull(batch);
            reader.getDictionaryVectors().values().forEach(words -> ValueVectorUtility.validateFull(words.getVector()));
            List<FieldVector> vectors = batch.getFieldVectors();
            for (int index = 0; index < batch.getRowCount(); index++) {
                loader.begin(++row);
                for (int i = 0; i < columns.length; i++) {
                    if (columns[i] != Names.NONE) {
                        set(columns[i], vectors.get(i), index, false);
                    }
                }
                loader.end();
            }
        }
    }

    private void set(int column, FieldVector vector, int index, boolean inDictionary) {
        if (vector.isNull(index)) {
            return;
        }
        Field field = vector.getField();
        if (field.getDictionary() != null && !inDictionary) {
            FieldVector words = reader.lookup(field.getDictionary().getId()).getVector();
            long word = ((BaseIntVector) vector).getValueAsLong(index);
            set(column, words, (int) Objects.checkIndex(word, words.getValueCount()), true);
            return;
        }
        String name = loader.shape.columns().get(column).name();
        if (vector instanceof VariableWidthFieldVector values
                && values.getValueLength(index) > CsvLayout.LONGEST_FIELD) {
            loader.reject(name, "It has over %d bytes.".formatted(CsvLayout.LONGEST_FIELD));
            return;
        }
        try {
            switch (field.getType().getTypeID()) {
                case Utf8, LargeUtf8, Utf8View -> {
                    ByteBuffer bytes = ByteBuffer.wrap(((VariableWidthFieldVector) vector).get(index));
                    loader.set(column, UTF_8.newDecoder().decode(bytes).toString(), false);
                }
                default -> loader.set(column, text(column, vector, index), true);
            }
        } catch (CharacterCodingException e) {
            loader.reject(name, "It is not UTF-8.");
        } catch (DateTimeException | ArithmeticException e) {
            loader.reject(name, "It is not a date or a time that there can be.");
        }
    }

    private String text(int column, FieldVector vector, int index) {
        ArrowType type = vector.getField().getType();
        return switch (type.getTypeID()) {
            case Int -> {
                long value = ((BaseIntVector) vector).getValueAsLong(index);
                yield vector instanceof UInt8Vector ? Long.toUnsignedString(value) : Long.toString(value);
            }
            case FloatingPoint ->
                vector.getObject(index) instanceof Float single
                        ? single.toString()
                        : Double.toString(((FloatingPointVector) vector).getValueAsDouble(index));
            case Bool, Decimal -> vector.getObject(index).toString();
            case Date ->
                vector instanceof DateDayVector days
                        ? LocalDate.ofEpochDay(days.get(index)).toString()
                        : vector.getObject(index).toString();
            case Time -> {
                long count = vector instanceof TimeMilliVector millis
                        ? millis.get(index)
                        : ((Number) vector.getObject(index)).longValue();
                yield LocalTime.ofNanoOfDay(
                                span(count, ((ArrowType.Time) type).getUnit()).toNanos())
                        .toString();
            }
            case Timestamp -> {
                ArrowType.Timestamp stamp = (ArrowType.Timestamp) type;
                Instant instant = Instant.EPOCH.plus(span(((TimeStampVector) vector).get(index), stamp.getUnit()));
                yield LocalDateTime.ofInstant(instant, ZoneOffset.UTC)
                        + (Strings.isNullOrEmpty(stamp.getTimezone()) ? "" : "Z");
            }
            case Binary, LargeBinary, BinaryView, FixedSizeBinary -> binary(column, (byte[]) vector.getObject(index));
            default -> throw unfit(column, type);
        };
    }

    private String binary(int column, byte[] bytes) {
        if (loader.kindOf(column) == ColumnType.Kind.UUID && bytes.length == 2 * Long.BYTES) {
            ByteBuffer halves = ByteBuffer.wrap(bytes);
            return new UUID(halves.getLong(), halves.getLong()).toString();
        }
        if (loader.kindOf(column) != ColumnType.Kind.BYTEA) {
            throw unfit(column, ArrowType.Binary.INSTANCE);
        }
        return "\\x" + HexFormat.of().formatHex(bytes);
    }

    private RekindleException unfit(int column, ArrowType type) {
        TableShape.Field field = loader.shape.columns().get(column);
        return loader.refusal(
                0, "Column %s is of type %s, and cannot take Arrow's %s.".formatted(field.name(), field.type(), type));
    }

    private static Duration span(long count, TimeUnit unit) {
        return switch (unit) {
            case SECOND -> Duration.ofSeconds(count);
            case MILLISECOND -> Duration.ofMillis(count);
            case MICROSECOND -> Duration.of(count, ChronoUnit.MICROS);
            case NANOSECOND -> Duration.ofNanos(count);
        };
    }
}
