package dev.rekindle.systemtests.standalone;

import static dev.rekindle.systemtests.standalone.Shop.ENDPOINT;
import static dev.rekindle.systemtests.standalone.Shop.POSTGRES;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.protobuf.ByteString;
import dev.rekindle.systemtests.ArrowTable;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Sql;
import dev.rekindle.testkit.Unchecked;
import dev.rekindle.v1.QueryRequest;
import dev.rekindle.v1.ResultFormat;
import dev.rekindle.v1.SavedQueryRequest;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ArrowTest {
    private static final String DAYS = "v - date '1970-01-01'";
    private static final String MICROS = "trunc(extract(epoch from v) * 1000000)";
    private static final String MOMENTS = "1970-01-01 00:00:00|1969-12-31 23:59:59.999999|2026-10-25 02:30:00.5"
            + "|1880-01-01 12:00:00|0044-03-15 12:00:00.25 BC|0001-01-01 00:00:00|10000-01-01 00:00:00";

    /** A type, its values, their Arrow type, and the SQL that gives what Arrow must then hold. */
    static Stream<Arguments> values() {
        return Stream.of(
                arguments("boolean", "t|f", "Bool", "v::text"),
                arguments("smallint", "-32768|0|32767", "Int(16, true)", "v"),
                arguments("integer", "-2147483648|2147483647", "Int(32, true)", "v"),
                arguments("bigint", "-9223372036854775808|9223372036854775807", "Int(64, true)", "v"),
                arguments(
                        "real",
                        "0.1|-0|NaN|-Infinity|1e-45|3.4028235e38",
                        "FloatingPoint(SINGLE)",
                        "encode(float4send(v), 'hex')"),
                arguments(
                        "double precision",
                        "0.1|-0|NaN|Infinity|5e-324|1.7976931348623157e308",
                        "FloatingPoint(DOUBLE)",
                        "encode(float8send(v), 'hex')"),
                arguments("bytea", "|\\x00ff5c78", "Binary", "encode(v, 'hex')"),
                arguments("date", "1970-01-01|2024-02-29|4713-01-01 BC|0001-02-29 BC|5874897-12-31", "Date(DAY)", DAYS),
                arguments("date", "2024-02-29|infinity", "Utf8", "v::text"),
                arguments(
                        "time without time zone", "00:00|12:00:00.12|23:59:59.999999", "Time(MICROSECOND, 64)", MICROS),
                arguments("time without time zone", "12:00|24:00", "Utf8", "v::text"),
                arguments("timestamp without time zone", MOMENTS, "Timestamp(MICROSECOND, null)", MICROS),
                arguments("timestamp without time zone", "2026-01-01|294276-12-31", "Utf8", "v::text"),
                arguments("timestamp with time zone", MOMENTS, "Timestamp(MICROSECOND, UTC)", MICROS),
                arguments("timestamp with time zone", "-infinity", "Utf8", "v::text"),
                arguments("numeric", "1.5|-0.125|0|100", "Decimal(38, 3, 128)", "round(v, 3)"),
                arguments("numeric", "-" + "9".repeat(38), "Decimal(38, 0, 128)", "v"),
                arguments("numeric", "0." + "9".repeat(38), "Decimal(38, 38, 128)", "v"),
                arguments("numeric", "9".repeat(38) + "|0.1", "Utf8", "v"),
                arguments("numeric", "1.50|NaN|2", "Utf8", "v::text"),
                arguments("numeric", "-Infinity", "Utf8", "v::text"),
                arguments("text", "|blåbær 🔥", "Utf8", "v"),
                arguments("integer[]", "{1,NULL}", "Utf8", "v::text"),
                arguments("interval", "1 mon 2 days", "Utf8", "v::text"));
    }

    @ParameterizedTest
    @MethodSource("values")
    void holdsTheSourcesValuesExactly(String type, String values, String arrowType, String judge) {
        String rows = Arrays.stream(values.split("\\|"))
                .map(value -> "(%s::%s)".formatted(Sql.literal(value), type))
                .collect(Collectors.joining(", ", "(values (null), ", ") t(v)"));
        ArrowTable table = ask(Question.of("select v from " + rows).with("TimeZone", "UTC"));

        assertThat(table.types()).containsExactly(arrowType);
        assertThat(table.fields().get(0).getMetadata()).containsEntry("postgresql.type", type);
        assertThat(table.rows()).isEqualTo(inUtc("select " + judge + " from " + rows));
    }

    @Test
    void settingsChangeNoValue() {
        String moments =
                "(values (timestamptz '1880-01-01 12:00Z'), ('2026-07-01 00:00Z'), ('0044-03-15 12:00Z BC')) t(v)";
        for (String zone : List.of("America/St_Johns", "Asia/Kathmandu", "Europe/Oslo")) {
            assertThat(ask(Question.of("select v from " + moments).with("TimeZone", zone))
                            .rows())
                    .isEqualTo(inUtc("select " + MICROS + " from " + moments));
        }
        assertThat(ask(Question.of("select '\\x5c7800ff415c'::bytea").with("bytea_output", "escape"))
                        .rows())
                .containsExactly(List.of("5c7800ff415c"));
        assertThat(ask(Question.of("select date '2026-01-02'").with("DateStyle", "Postgres, DMY"))
                        .rows())
                .containsExactly(List.of("02-01-2026"));
        assertThat(ask(Question.of("select 1.7976931348623157e308::float8").with("extra_float_digits", "0"))
                        .rows())
                .containsExactly(List.of("1.79769313486232e+308"));
    }

    @Test
    void takesResultsWithoutRowsOrColumnsOrDistinctNames() {
        ArrowTable empty = ask(Question.of("select 1 a, 'x' a where false"));
        assertThat(empty.types()).containsExactly("Int(32, true)", "Utf8");
        assertThat(empty.rows()).isEmpty();
        assertThat(ask(Question.of("select 1 a, 'x' a")).rows()).containsExactly(List.of("1", "x"));
        assertThat(ask(Question.of("select from generate_series(1, 3)")).rows()).hasSize(3);
    }

    @Test
    void everyWayOfAskingGivesTheSameHit() {
        String sql = "select n, n * 0.25 quarter from generate_series(1, 20000) n";
        ENDPOINT.awaitHit(Question.of(sql));
        ENDPOINT.apply("{kind: Query, name: arrow-quarters, source: shop, sql: '%s'}".formatted(sql));
        HttpResponse<byte[]> rest = post(Question.of(sql));
        assertThat(Calls.header(rest, "Cache-Status")).contains("; hit");
        assertThat(Calls.header(rest, "Content-Type")).isEqualTo(ArrowTable.MEDIA_TYPE);
        assertThat(ArrowTable.read(rest.body()).rows()).isEqualTo(POSTGRES.query(sql));

        assertThat(Calls.grpc(ENDPOINT).query(arrow(sql)).getArrow().toByteArray())
                .isEqualTo(rest.body());
        assertThat(streamed(sql)).isEqualTo(rest.body());
        assertThat(Calls.post(ENDPOINT, "/v1/queries/arrow-quarters", "", "Accept", ArrowTable.MEDIA_TYPE)
                        .body())
                .isEqualTo(rest.body());
        SavedQueryRequest saved = SavedQueryRequest.newBuilder()
                .setName("arrow-quarters")
                .setFormat(ResultFormat.RESULT_FORMAT_ARROW)
                .build();
        assertThat(Calls.grpc(ENDPOINT).runSavedQuery(saved).getArrow().toByteArray())
                .isEqualTo(rest.body());
    }

    @Test
    void streamsWhatIsTooLargeToHold() {
        String sql = """
                select n, date '2000-01-01' + n %s, case when n < 99999 then n else 'NaN'::numeric end, md5(n::text)
                from generate_series(1, 100000) n""";
        HttpResponse<byte[]> rest = post(Question.of(sql.formatted("")));
        assertThat(Calls.header(rest, "ETag")).isEmpty();
        var expected = POSTGRES.query(sql.formatted("- date '1970-01-01'"));
        for (byte[] stream : List.of(rest.body(), streamed(sql.formatted("")))) {
            ArrowTable table = ArrowTable.read(stream);
            assertThat(table.types()).containsExactly("Int(32, true)", "Date(DAY)", "Utf8", "Utf8");
            assertThat(table.rows()).isEqualTo(expected);
        }
    }

    @Test
    void aStreamFailsRatherThanChangeALateValue() {
        String sql = """
                select case when n < 100000 then date '2000-01-01' else 'infinity' end due, md5(n::text)
                from generate_series(1, 100000) n""";
        assertThatThrownBy(() -> streamed(sql)).hasMessageContaining("\"due\"").hasMessageContaining("Cast it to text");
        InputStream body = Calls.open(ENDPOINT, "/v1/query", Question.of(sql).json(), "Accept", ArrowTable.MEDIA_TYPE)
                .body();
        assertThatThrownBy(body::readAllBytes).isInstanceOf(IOException.class);
    }

    private static List<List<@Nullable String>> inUtc(String sql) {
        return Unchecked.get(() -> {
            try (Connection connection = POSTGRES.connect()) {
                Sql.execute(connection, "set timezone = 'UTC'");
                return Sql.query(connection, sql);
            }
        });
    }

    private static ArrowTable ask(Question question) {
        HttpResponse<byte[]> response = post(question);
        assertThat(response.statusCode())
                .as(() -> new String(response.body(), UTF_8))
                .isEqualTo(200);
        return ArrowTable.read(response.body());
    }

    private static HttpResponse<byte[]> post(Question question) {
        return Calls.post(ENDPOINT, "/v1/query", question.json(), "Accept", ArrowTable.MEDIA_TYPE);
    }

    private static QueryRequest arrow(String sql) {
        return Calls.request(sql).setFormat(ResultFormat.RESULT_FORMAT_ARROW).build();
    }

    private static byte[] streamed(String sql) {
        List<ByteString> parts = new ArrayList<>();
        Calls.grpc(ENDPOINT).streamQuery(arrow(sql)).forEachRemaining(message -> parts.add(message.getArrow()));
        return ByteString.copyFrom(parts).toByteArray();
    }
}
