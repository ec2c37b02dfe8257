package dev.rekindle.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;

/** The part of Confluent's schema registry API that consumers use, behind basic authentication. */
public final class RegistryServer implements AutoCloseable {
    private static final String PATH = "/schemas/ids/";

    private final List<String> schemas = new CopyOnWriteArrayList<>();
    private final HttpServer server;
    private final String authorization;
    private volatile boolean failing;

    private RegistryServer(String login) throws IOException {
        authorization = "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8));
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext(PATH, this::answer);
        server.start();
    }

    /** The login is {@code user:password}. */
    public static RegistryServer start(String login) {
        return Unchecked.get(() -> new RegistryServer(login));
    }

    public String url() {
        return "http://" + Ports.address(server.getAddress().getPort());
    }

    /** Returns its id. */
    public synchronized int register(String schema) {
        schemas.add(schema);
        return schemas.size();
    }

    public void setFailing(boolean next) {
        failing = next;
    }

    /** A record as the registry's serialisers frame it, from Avro's own JSON encoding. */
    public byte[] encode(int id, String json) {
        Schema schema = new Schema.Parser().parse(schemas.get(id - 1));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.writeBytes(ByteBuffer.allocate(5).putInt(1, id).array());
        Unchecked.run(() -> {
            Object datum = new GenericDatumReader<>(schema)
                    .read(null, DecoderFactory.get().jsonDecoder(schema, json));
            Encoder encoder = EncoderFactory.get().directBinaryEncoder(out, null);
            new GenericDatumWriter<>(schema).write(datum, encoder);
        });
        return out.toByteArray();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            int id = Integer.parseInt(exchange.getRequestURI().getPath().substring(PATH.length()));
            if (failing || !authorization.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
                exchange.sendResponseHeaders(failing ? 503 : 401, -1);
            } else if (id < 1 || id > schemas.size()) {
                exchange.sendResponseHeaders(404, -1);
            } else {
                byte[] body = Json.write(Map.of("schema", schemas.get(id - 1))).getBytes(UTF_8);
                exchange.sendResponseHeaders(200, body.length);
                exchange.getResponseBody().write(body);
            }
        }
    }
}
