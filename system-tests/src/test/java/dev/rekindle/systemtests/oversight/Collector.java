package dev.rekindle.systemtests.oversight;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import com.sun.net.httpserver.HttpServer;
import dev.rekindle.testkit.Ports;
import dev.rekindle.testkit.Unchecked;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HexFormat;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/** Takes spans by OTLP over HTTP. The numbers are the fields of OpenTelemetry's {@code trace.proto}. */
final class Collector {
    private final Queue<Span> spans = new ConcurrentLinkedQueue<>();
    private final HttpServer server =
            Unchecked.get(() -> HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0));

    /** {@code text} is all of it, with its attributes. */
    record Span(String trace, String id, String parent, String name, String text) {}

    Collector() {
        server.createContext("/v1/traces", exchange -> {
            parts(ByteString.readFrom(exchange.getRequestBody()), 1)
                    .flatMap(resource -> parts(resource, 2))
                    .flatMap(scope -> parts(scope, 2))
                    .forEach(span -> spans.add(new Span(
                            hex(span, 1),
                            hex(span, 2),
                            hex(span, 4),
                            parts(span, 5).findFirst().orElseThrow().toStringUtf8(),
                            span.toString(ISO_8859_1))));
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        server.start();
    }

    String url() {
        return "http://" + Ports.address(server.getAddress().getPort());
    }

    List<Span> spans() {
        return List.copyOf(spans);
    }

    private static String hex(ByteString message, int field) {
        return parts(message, field)
                .map(bytes -> HexFormat.of().formatHex(bytes.toByteArray()))
                .findFirst()
                .orElse("");
    }

    private static Stream<ByteString> parts(ByteString message, int field) {
        return Unchecked.get(() -> UnknownFieldSet.parseFrom(message))
                .getField(field)
                .getLengthDelimitedList()
                .stream();
    }
}
