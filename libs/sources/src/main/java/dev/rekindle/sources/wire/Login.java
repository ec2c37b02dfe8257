package dev.rekindle.sources.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.ongres.scram.client.ScramClient;
import com.ongres.scram.common.StringPreparation;
import com.ongres.scram.common.exception.ScramException;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * An open, authenticated connection.
 *
 * @param processId with {@code cancelKey}, what a cancel request must quote
 */
record Login(Address address, Wire wire, int processId, int cancelKey) {
    private static final Duration TIMEOUT = Duration.ofSeconds(4);
    private static final int PROTOCOL_3 = 3 << 16;
    private static final int CANCEL_REQUEST = 80_877_102;
    private static final int ACCEPTED = 0;
    private static final int CLEAR_TEXT = 3;
    private static final int MD5 = 5;
    private static final int SASL = 10;

    static Login to(Address address, Map<String, String> parameters) {
        Wire wire = connect(address);
        try {
            Message startup = new Message(Message.UNTYPED).int32(PROTOCOL_3);
            startup.string("user").string(address.user());
            startup.string("database").string(address.database());
            startup.string("client_encoding").string("UTF8");
            startup.string("standard_conforming_strings").string("on");
            parameters.forEach((name, value) -> startup.string(name).string(value));
            wire.send(startup.int8(0));
            authenticate(wire, address);
            ByteBuffer key = expect(wire, 'K');
            expect(wire, 'Z');
            return new Login(address, wire, key.getInt(), key.getInt());
        } catch (RuntimeException e) {
            wire.close();
            throw e;
        }
    }

    /** Asks the server, over another connection, to stop whatever this one is running. */
    void cancel() {
        try (Wire other = connect(address)) {
            other.send(new Message(Message.UNTYPED)
                    .int32(CANCEL_REQUEST)
                    .int32(processId)
                    .int32(cancelKey));
            other.next();
        } catch (RekindleException closed) {
            // The server's only reply is to hang up, and one that cannot be reached is running nothing for us.
        }
    }

    private static Wire connect(Address address) {
        Socket plain = new Socket();
        try {
            plain.setTcpNoDelay(true);
            plain.setKeepAlive(true);
            plain.setSoTimeout((int) TIMEOUT.toMillis());
            plain.connect(new InetSocketAddress(address.host(), address.port()), (int) TIMEOUT.toMillis());
            return new Wire(address, plain, Tls.secure(plain, address.url()));
        } catch (IOException e) {
            try (plain) {
                throw Wire.unreachable(address, e);
            } catch (IOException closing) {
                throw Wire.unreachable(address, closing);
            }
        }
    }

    private static void authenticate(Wire wire, Address address) {
        for (ByteBuffer request = expect(wire, 'R'); ; request = expect(wire, 'R')) {
            int method = request.getInt();
            if (method == ACCEPTED) {
                return;
            }
            String password = address.password();
            if (password.isEmpty()) {
                throw refused("it asks for a password, and none is given for this host and user");
            }
            switch (method) {
                case CLEAR_TEXT -> wire.send(new Message('p').string(password));
                case MD5 -> wire.send(new Message('p').string(md5(address.user(), password, request)));
                case SASL -> scram(wire, password);
                default -> throw refused("it asks for a method other than a password or a certificate");
            }
        }
    }

    @SuppressWarnings("deprecation") // The server chose MD5.
    private static String md5(String user, String password, ByteBuffer salt) {
        HashCode inner = Hashing.md5().hashString(password + user, UTF_8);
        return "md5"
                + Hashing.md5()
                        .newHasher()
                        .putString(inner.toString(), UTF_8)
                        .putBytes(salt)
                        .hash();
    }

    private static void scram(Wire wire, String password) {
        ScramClient client = ScramClient.builder()
                .advertisedMechanisms(List.of("SCRAM-SHA-256"))
                .username("*")
                .password(password.toCharArray())
                .stringPreparation(StringPreparation.POSTGRESQL_PREPARATION)
                .build();
        try {
            wire.send(new Message('p')
                    .string("SCRAM-SHA-256")
                    .value(client.clientFirstMessage().toString()));
            client.serverFirstMessage(Wire.string(expect(wire, 'R').position(Integer.BYTES)));
            wire.send(new Message('p')
                    .bytes(client.clientFinalMessage().toString().getBytes(UTF_8)));
            client.serverFinalMessage(Wire.string(expect(wire, 'R').position(Integer.BYTES)));
        } catch (ScramException e) {
            throw refused("it did not prove that it knows the password");
        }
    }

    private static ByteBuffer expect(Wire wire, char wanted) {
        for (char type = wire.next(); type != wanted; type = wire.next()) {
            if (type == 'E') {
                throw ServerErrors.read(wire);
            }
        }
        return wire.body();
    }

    private static RekindleException refused(String why) {
        return new RekindleException(ErrorCode.SOURCE_UNAVAILABLE, "Cannot log in to the source: " + why + ".");
    }
}
