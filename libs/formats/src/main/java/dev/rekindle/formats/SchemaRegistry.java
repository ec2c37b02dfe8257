package dev.rekindle.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.CharMatcher;
import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.rekindle.core.RekindleException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Fetches Avro schemas by their id from a registry with Confluent's API. It blocks, and is for one thread at a time. */
public final class SchemaRegistry {
    private static final Logger LOG = LoggerFactory.getLogger(SchemaRegistry.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(1);
    private static final Duration PAUSE = Duration.ofSeconds(5);
    private static final int MAX_REPLY = 4 << 20;
    private static final int HEADER = 5;

    private final String url;
    private final @Nullable Supplier<String> login;
    private final Ticker ticker;
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(TIMEOUT)
            .build();
    private final Cache<Integer, AvroSchema> schemas =
            CacheBuilder.newBuilder().maximumSize(2_000).build();
    private final Cache<Integer, UnreadableException> faults;
    private long nextAttempt;

    /** {@code login} gives {@code user:password}, for basic authentication. */
    public SchemaRegistry(String url, @Nullable Supplier<String> login, Ticker ticker) {
        this.url = CharMatcher.is('/').trimTrailingFrom(url);
        this.login = login;
        this.ticker = ticker;
        this.nextAttempt = ticker.read();
        this.faults = CacheBuilder.newBuilder()
                .maximumSize(2_000)
                .expireAfterWrite(PAUSE)
                .ticker(ticker)
                .build();
    }

    /** Whether it starts as a registry's serialisers write: a zero byte, and the schema's id. */
    static boolean isFramed(byte[] body) {
        return body.length >= HEADER && body[0] == 0;
    }

    /** Null while the registry does not answer, which is no fault of the record's. */
    @Nullable
    Payload decode(byte[] body) {
        int id = ByteBuffer.wrap(body).getInt(1);
        AvroSchema schema = schemas.getIfPresent(id);
        if (schema == null) {
            schema = load(id);
        }
        return schema == null ? null : schema.decode(body, HEADER);
    }

    private @Nullable AvroSchema load(int id) {
        UnreadableException known = faults.getIfPresent(id);
        if (known != null) {
            throw known;
        }
        if (ticker.read() - nextAttempt < 0) {
            return null;
        }
        try {
            AvroSchema schema = new AvroSchema(fetch(id));
            schemas.put(id, schema);
            return schema;
        } catch (UnreadableException fault) {
            faults.put(id, fault);
            throw fault;
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        } catch (IOException | ExecutionException | TimeoutException | RekindleException e) {
            LOG.warn("Events drop all that their topic covers while the registry at {} fails: {}", url, e.toString());
        }
        nextAttempt = ticker.read() + PAUSE.toNanos();
        return null;
    }

    private String fetch(int id) throws IOException, InterruptedException, ExecutionException, TimeoutException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + "/schemas/ids/" + id));
        if (login != null) {
            request.header(
                    "Authorization",
                    "Basic " + Base64.getEncoder().encodeToString(login.get().getBytes(UTF_8)));
        }
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        CompletableFuture<HttpResponse<Void>> reply = http.sendAsync(
                request.build(),
                HttpResponse.BodyHandlers.ofByteArrayConsumer(
                        part -> part.filter(bytes -> body.size() < MAX_REPLY).ifPresent(body::writeBytes)));
        int status;
        try {
            status = reply.get(TIMEOUT.toMillis() * 2, MILLISECONDS).statusCode();
        } finally {
            reply.cancel(true);
        }
        if (status == HttpURLConnection.HTTP_NOT_FOUND) {
            throw new UnreadableException("The schema registry has no schema with its id.");
        }
        if (status != HttpURLConnection.HTTP_OK) {
            throw new IOException("HTTP status " + status);
        }
        return Json.text(Json.MAPPER.readTree(body.toByteArray()).path("schema"));
    }
}
