package dev.rekindle.systemtests.standalone;

import static dev.rekindle.systemtests.standalone.Shop.ENDPOINT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.ZstdInputStream;
import dev.rekindle.systemtests.ArrowTable;
import dev.rekindle.testkit.Question;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompressionTest {
    private static final Question MEDIUM = Question.of("select n, 'row ' || n from generate_series(1, 5000) n");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gzip                        | gzip
            gzip, deflate, br, zstd     | zstd
            zstd;q=0.5, GZIP ; q=0.8    | gzip
            *                           | zstd
            *, zstd;q=0                 | gzip
            gzip;q=0.5, identity        | ''
            gzip;q=0                    | ''
            gzip;q=high                 | ''
            br                          | ''
            """)
    void followsTheCallersWeights(String accepted, String coding) throws IOException {
        HttpResponse<byte[]> response = post(MEDIUM, "Accept-Encoding", accepted);
        assertThat(Calls.header(response, "Content-Encoding")).isEqualTo(coding);
        assertThat(Calls.header(response, "Vary")).isEqualTo("Accept, Accept-Encoding");
        assertThat(decoded(response)).isEqualTo(post(MEDIUM).body());
    }

    @Test
    void eachRepresentationHasItsOwnEtag() throws IOException {
        ENDPOINT.awaitHit(MEDIUM);
        Set<String> etags = new HashSet<>();
        for (String format : List.of("application/json", "text/csv", ArrowTable.MEDIA_TYPE)) {
            byte[] plain = post(MEDIUM, "Accept", format).body();
            for (String coding : List.of("identity", "gzip", "zstd")) {
                String others = String.join(", ", etags) + ", \"none\"";
                HttpResponse<byte[]> response =
                        post(MEDIUM, "Accept", format, "Accept-Encoding", coding, "If-None-Match", others);
                assertThat(Calls.header(response, "Cache-Status")).contains("; hit");
                assertThat(decoded(response)).isEqualTo(plain);
                assertThat(response.body().length < plain.length).isEqualTo(!coding.equals("identity"));

                String etag = Calls.header(response, "ETag");
                assertThat(etags.add(etag)).isTrue();
                assertThat(post(MEDIUM, "Accept", format, "Accept-Encoding", coding, "If-None-Match", etag)
                                .statusCode())
                        .isEqualTo(304);
            }
        }
    }

    @Test
    void aTinyBodyStaysPlainUnderThePlainEtag() {
        HttpResponse<byte[]> response = post(Question.of("select 7"), "Accept-Encoding", "zstd, gzip");
        assertThat(Calls.header(response, "Content-Encoding")).isEmpty();
        assertThat(Calls.header(response, "ETag")).isEqualTo(Calls.header(post(Question.of("select 7")), "ETag"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"gzip", "zstd"})
    void compressesAStreamAndStillBreaksOneThatFails(String coding) throws IOException {
        Question large = Question.of("select n, md5(n::text) from generate_series(1, 100000) n");
        HttpResponse<byte[]> response = post(large, "Accept-Encoding", coding);
        assertThat(Calls.header(response, "Transfer-Encoding")).isEqualTo("chunked");
        assertThat(Calls.header(response, "Content-Encoding")).isEqualTo(coding);
        assertThat(decoded(response)).isEqualTo(post(large).body());

        Question failing = Question.of("select 1 / (100000 - n), md5(n::text) from generate_series(1, 100000) n");
        InputStream body = Calls.open(ENDPOINT, "/v1/query", failing.json(), "Accept-Encoding", coding)
                .body();
        assertThatThrownBy(body::readAllBytes).isInstanceOf(IOException.class);
    }

    private static HttpResponse<byte[]> post(Question question, String... headers) {
        return Calls.post(ENDPOINT, "/v1/query", question.json(), headers);
    }

    private static byte[] decoded(HttpResponse<byte[]> response) throws IOException {
        InputStream sent = new ByteArrayInputStream(response.body());
        try (InputStream plain =
                switch (Calls.header(response, "Content-Encoding")) {
                    case "gzip" -> new GZIPInputStream(sent);
                    case "zstd" -> new ZstdInputStream(sent);
                    default -> sent;
                }) {
            return plain.readAllBytes();
        }
    }
}
