package dev.rekindle.cluster.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.deser.std.FromStringDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import com.google.common.base.CaseFormat;
import com.google.common.base.Strings;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import dev.rekindle.cluster.Deployment;
import dev.rekindle.core.coherence.FillToken;
import dev.rekindle.core.coherence.Ticket;
import dev.rekindle.core.event.Event;
import dev.rekindle.core.footprint.Widening;
import dev.rekindle.core.query.CacheKey;
import dev.rekindle.core.value.Range;
import io.cloudevents.CloudEvent;
import io.cloudevents.CloudEventData;
import io.cloudevents.core.builder.CloudEventBuilder;
import io.cloudevents.kafka.KafkaMessageFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.security.MessageDigest;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Writes events as CloudEvents in binary mode, with JSON data. Each is signed, because whoever can write to a topic must
 * not thereby be able to forge a heartbeat, admit a result or have SQL run. Replaying a signed one achieves nothing:
 * its epoch and number give it away.
 */
public final class EventCodec {
    static final String TYPE_PREFIX = "dev.rekindle.";

    private static final int MAX_TICKET_BYTES = 512 * 1024;
    private static final String SIGNATURE = "signature";
    private static final String FORMAT = "formatversion";
    private static final String FORMAT_VERSION = "1";
    private static final String SOURCE_PREFIX = "urn:rekindle:";
    private static final Map<String, Class<? extends Event>> TYPES = Arrays.stream(Event.class.getClasses())
            .filter(type -> type.isRecord() && Event.class.isAssignableFrom(type))
            .collect(Collectors.toUnmodifiableMap(EventCodec::typeName, type -> type.asSubclass(Event.class)));

    private final Deployment deployment;
    private final URI origin;
    private final HashFunction signer;
    private final ObjectMapper json = new ObjectMapper()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .setVisibility(PropertyAccessor.IS_GETTER, JsonAutoDetect.Visibility.NONE)
            .registerModule(new SimpleModule()
                    .addSerializer(Range.class, new RangeJson.Writer())
                    .addDeserializer(Range.class, new RangeJson.Reader())
                    .addSerializer(CacheKey.class, ToStringSerializer.instance)
                    .addDeserializer(CacheKey.class, fromText(CacheKey.class, CacheKey::new))
                    .addSerializer(FillToken.class, ToStringSerializer.instance)
                    .addDeserializer(FillToken.class, fromText(FillToken.class, FillToken::new)));

    /** What a record turned out to be. */
    public sealed interface Reading {}

    public record Own(Event event) implements Reading {}

    /** It says that it is from a deployment with another secret, which shares the topic. */
    public record Neighbours() implements Reading {}

    /** It is this deployment's, from a version whose format or type of event this one cannot read. */
    public record OtherVersion(String source) implements Reading {}

    /** Nothing in it can be trusted. */
    public record Unsigned() implements Reading {}

    public EventCodec(Deployment deployment) {
        this.deployment = deployment;
        this.origin = URI.create(SOURCE_PREFIX + deployment.id("events"));
        this.signer = Hashing.hmacSha256(deployment.key("HmacSHA256"));
    }

    public ProducerRecord<byte[], byte[]> write(Event event) {
        byte[] data = event instanceof Event.TicketOpened opened ? fitted(opened) : bytes(event);
        String type = typeName(event.getClass());
        CloudEvent envelope = CloudEventBuilder.v1()
                .withId(UUID.randomUUID().toString())
                .withSource(origin)
                .withType(type)
                .withSubject(event.source())
                .withTime(OffsetDateTime.now(ZoneOffset.UTC))
                .withExtension(FORMAT, FORMAT_VERSION)
                .withExtension(SIGNATURE, sign(FORMAT_VERSION, type, data))
                .withData("application/json", data)
                .build();
        return KafkaMessageFactory.createWriter(
                        Topic.of(event).nameIn(deployment), 0, event.source().getBytes(UTF_8))
                .writeBinary(envelope);
    }

    public Reading read(ConsumerRecord<byte[], byte[]> record) {
        try {
            CloudEvent envelope = KafkaMessageFactory.createReader(record).toEvent();
            CloudEventData data = envelope.getData();
            if (data == null
                    || !(envelope.getExtension(FORMAT) instanceof String version)
                    || !(envelope.getExtension(SIGNATURE) instanceof String signature)) {
                return new Unsigned();
            }
            if (MessageDigest.isEqual(
                    signature.getBytes(UTF_8),
                    sign(version, envelope.getType(), data.toBytes()).getBytes(UTF_8))) {
                return signed(envelope, version, data.toBytes());
            }
            boolean neighbours = envelope.getSource().toString().startsWith(SOURCE_PREFIX)
                    && !envelope.getSource().equals(origin);
            return neighbours ? new Neighbours() : new Unsigned();
        } catch (RuntimeException unreadable) {
            return new Unsigned();
        }
    }

    private Reading signed(CloudEvent envelope, String version, byte[] data) {
        Class<? extends Event> type = TYPES.get(envelope.getType());
        Reading other = new OtherVersion(Strings.nullToEmpty(envelope.getSubject()));
        try {
            return type == null || !version.equals(FORMAT_VERSION) ? other : new Own(json.readValue(data, type));
        } catch (IOException unreadable) {
            return other;
        }
    }

    /** A wider footprint drops its result more often, but a ticket that the broker refuses caches nothing. */
    private byte[] fitted(Event.TicketOpened opened) {
        Ticket ticket = opened.ticket();
        byte[] data = bytes(opened);
        for (int ranges = 1_000; ranges > 0 && data.length > MAX_TICKET_BYTES; ranges /= 10) {
            data = bytes(new Event.TicketOpened(
                    opened.source(), ticket.with(Widening.toRanges(ticket.footprint(), ranges))));
        }
        return data.length <= MAX_TICKET_BYTES
                ? data
                : bytes(new Event.TicketOpened(opened.source(), ticket.with(Widening.toTables(ticket.footprint()))));
    }

    private byte[] bytes(Event event) {
        try {
            return json.writeValueAsBytes(event);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String sign(String version, String type, byte[] data) {
        return signer.newHasher()
                .putString(version + " " + type + " ", UTF_8)
                .putBytes(data)
                .hash()
                .toString();
    }

    static String typeName(Class<?> type) {
        return TYPE_PREFIX + CaseFormat.UPPER_CAMEL.to(CaseFormat.LOWER_HYPHEN, type.getSimpleName());
    }

    private static <T> JsonDeserializer<T> fromText(Class<T> type, Function<String, T> constructor) {
        return new FromStringDeserializer<>(type) {
            @Override
            protected T _deserialize(String text, DeserializationContext context) {
                return constructor.apply(text);
            }
        };
    }
}
