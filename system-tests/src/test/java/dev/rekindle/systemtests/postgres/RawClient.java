package dev.rekindle.systemtests.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import dev.rekindle.testkit.Patience;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;

/** Speaks the protocol message by message, and writes down the replies. */
final class RawClient implements AutoCloseable {
    private final Socket socket;
    private final DataInputStream in;

    RawClient(int port) throws IOException {
        this(InetAddress.getLoopbackAddress(), port);
    }

    RawClient(InetAddress host, int port) throws IOException {
        socket = new Socket(host, port);
        socket.setSoTimeout((int) Patience.LIMIT.toMillis());
        socket.setTcpNoDelay(true);
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    }

    static RawClient logIn(Port.Account account) throws IOException {
        RawClient client = new RawClient(account.port());
        client.send(startUp(3 << 16, "user", account.user(), "database", "shop"));
        assertThat(client.next()).startsWith("R");
        client.send(message('p', account.password()));
        assertThat(client.untilReady()).last().isEqualTo("Z I");
        return client;
    }

    static byte[] startUp(int version, String... parameters) {
        byte[] message = message('?', version, String.join("\0", parameters), "");
        return Arrays.copyOfRange(message, 1, message.length);
    }

    /** A string ends in a NUL, a Short takes two bytes and an Integer four. */
    static byte[] message(char type, Object... fields) {
        ByteArrayDataOutput body = ByteStreams.newDataOutput();
        for (Object field : fields) {
            if (field instanceof String text) {
                body.write((text + '\0').getBytes(UTF_8));
            } else if (field instanceof Short number) {
                body.writeShort(number);
            } else if (field instanceof Integer number) {
                body.writeInt(number);
            } else {
                body.write((byte[]) field);
            }
        }
        byte[] bytes = body.toByteArray();
        return ByteBuffer.allocate(5 + bytes.length)
                .put((byte) type)
                .putInt(4 + bytes.length)
                .put(bytes)
                .array();
    }

    /** Reads the notation that {@code sessions.cases} describes. */
    static List<byte[]> messages(String line) {
        if (!line.startsWith("| ")) {
            return List.of(message('Q', line));
        }
        return Splitter.on(" | ")
                .splitToStream(line.substring(2))
                .map(step -> step(Splitter.on(' ')
                        .limit(step.startsWith("P") ? 4 : 100)
                        .splitToStream(step)
                        .map(word -> word.equals("-") ? "" : word)
                        .toList()))
                .toList();
    }

    void send(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
    }

    void endOutput() throws IOException {
        socket.shutdownOutput();
    }

    List<String> exchange(String line) throws IOException {
        send(Bytes.concat(messages(line).toArray(byte[][]::new)));
        return untilReady();
    }

    List<String> untilReady() throws IOException {
        List<String> replies = new ArrayList<>();
        do {
            replies.add(next());
        } while (!Iterables.getLast(replies).startsWith("Z"));
        return replies;
    }

    /** The replies up to the server's hanging up. */
    List<String> untilClosed() throws IOException {
        List<String> replies = new ArrayList<>();
        try {
            while (true) {
                replies.add(next());
            }
        } catch (java.io.EOFException | java.net.SocketException closed) {
            return replies;
        }
    }

    /** An error or a notice is given by its severity and SQLSTATE. */
    String next() throws IOException {
        char type = (char) in.readUnsignedByte();
        byte[] body = new byte[in.readInt() - 4];
        in.readFully(body);
        String text = new String(body, ISO_8859_1);
        if (type == 'E' || type == 'N') {
            return Splitter.on('\0')
                    .splitToStream(text)
                    .filter(field -> field.matches("[VC].*"))
                    .map(field -> field.substring(1))
                    .collect(Collectors.joining(" ", type + " ", ""));
        }
        StringBuilder shown = new StringBuilder().append(type).append(' ');
        text.chars().forEach(c -> shown.append(c >= ' ' && c <= '~' ? String.valueOf((char) c) : "<" + c + ">"));
        return shown.toString();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private static byte[] step(List<String> words) {
        String kind = words.get(0);
        return switch (kind.charAt(0)) {
            case 'P' ->
                message('P', words.get(1), words.size() > 3 ? words.get(3) : "", numbers(words.get(2), Integer.BYTES));
            case 'B' -> {
                List<Object> fields = new ArrayList<>(List.of(words.get(1), words.get(2)));
                fields.addAll(List.of(numbers(words.get(3), Short.BYTES), (short) (words.size() - 5)));
                for (String value : words.subList(5, words.size())) {
                    byte[] bytes =
                            value.startsWith("x") ? HexFormat.of().parseHex(value.substring(1)) : value.getBytes(UTF_8);
                    fields.addAll(value.equals("NULL") ? List.of(-1) : List.of(bytes.length, bytes));
                }
                fields.add(numbers(words.get(4), Short.BYTES));
                yield message('B', fields.toArray());
            }
            case 'D', 'C' -> message(kind.charAt(0), kind.substring(1) + words.get(1));
            case 'E' -> message('E', words.get(1), Integer.valueOf(words.get(2)));
            default -> message(kind.charAt(0));
        };
    }

    private static byte[] numbers(String list, int width) {
        List<String> numbers = Splitter.on(',').omitEmptyStrings().splitToList(list);
        ByteBuffer bytes = ByteBuffer.allocate(2 + width * numbers.size()).putShort((short) numbers.size());
        numbers.forEach(number -> bytes.put(Ints.toByteArray(Integer.parseInt(number)), 4 - width, width));
        return bytes.array();
    }
}
