package dev.rekindle.sources.wire;

import com.google.common.base.Ascii;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns the server's ErrorResponse into a failure that keeps its SQLSTATE and says who is at fault. */
final class ServerErrors {
    private ServerErrors() {}

    /** Closes the wire if the server is ending the session. */
    static RekindleException read(Wire wire) {
        ByteBuffer body = wire.body();
        Map<Character, String> fields = new HashMap<>();
        while (body.remaining() > 1) {
            fields.put((char) body.get(), Wire.string(body));
        }
        String sqlState = fields.getOrDefault('C', ErrorCode.INTERNAL.sqlState());
        String message = Stream.of('M', 'D', 'H')
                .map(fields::get)
                .filter(Objects::nonNull)
                .collect(Collectors.joining("\n"));
        boolean fatal = !fields.getOrDefault('V', fields.getOrDefault('S', "")).equals("ERROR");
        if (fatal) {
            wire.close();
            return new RekindleException(
                    sqlState.startsWith("53") ? ErrorCode.SOURCE_BUSY : ErrorCode.SOURCE_UNAVAILABLE,
                    sqlState,
                    "The source ended the connection: " + message,
                    null);
        }
        fields.keySet().removeAll(List.of('S', 'V', 'C'));
        return new RekindleException(codeOf(sqlState), sqlState, message, null).withReport(fields);
    }

    private static ErrorCode codeOf(String sqlState) {
        return switch (sqlState) {
            case "25006" -> ErrorCode.WRITE_REFUSED;
            case "42501" -> ErrorCode.ACCESS_DENIED;
            case "57014" -> ErrorCode.QUERY_TIMEOUT;
            case "55P03" -> ErrorCode.SOURCE_BUSY;
            default ->
                switch (Ascii.truncate(sqlState, 2, "")) {
                    case "40", "53" -> ErrorCode.SOURCE_BUSY;
                    case "57", "58", "XX" -> ErrorCode.SOURCE_UNAVAILABLE;
                    default -> ErrorCode.QUERY_REJECTED;
                };
        };
    }
}
