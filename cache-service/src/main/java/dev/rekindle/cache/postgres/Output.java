package dev.rekindle.cache.postgres;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.rekindle.cache.format.KeptBytes;
import dev.rekindle.cache.postgres.rows.Frames;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The messages to one client. They gather in one buffer until the connection has nothing more to do. */
final class Output {
    /** A large result goes out in pieces, so that a slow client holds no copy of all of it. */
    private static final int SLICE = 256 * 1024;

    private static final int FULL = 64 * 1024;

    private final ChannelHandlerContext context;
    private @Nullable ByteBuf pending;
    private @Nullable CompletableFuture<Void> writable;
    private boolean unflushed;

    Output(ChannelHandlerContext context) {
        this.context = context;
    }

    /** Valid until the next call of any other method. */
    ByteBuf buffer() {
        if (pending == null) {
            pending = context.alloc().ioBuffer(1024);
        }
        return pending;
    }

    boolean isFull() {
        return pending != null && pending.readableBytes() >= FULL;
    }

    void message(char type) {
        buffer().writeByte(type).writeInt(Integer.BYTES);
    }

    void message(char type, Consumer<ByteBuf> body) {
        ByteBuf out = buffer();
        int begun = Frames.begin(out, type);
        body.accept(out);
        Frames.end(out, begun);
    }

    void complete(String tag) {
        Frames.commandComplete(buffer(), tag);
    }

    void ready(char status) {
        buffer().writeByte('Z').writeInt(Integer.BYTES + 1).writeByte(status);
    }

    void parameterStatus(String name, String value) {
        message('S', out -> {
            Frames.string(out, name);
            Frames.string(out, value);
        });
    }

    void warning(String sqlState, String message) {
        report('N', "WARNING", sqlState, Map.of('M', message));
    }

    void error(RekindleException failure) {
        Map<Character, String> report = failure.report();
        report('E', "ERROR", failure.sqlState(), report.isEmpty() ? Map.of('M', failure.getMessage()) : report);
    }

    void fatal(String sqlState, String message) {
        report('E', "FATAL", sqlState, Map.of('M', message));
    }

    void copy(ByteBuf shared) {
        buffer().writeBytes(shared, 0, shared.capacity());
    }

    /** Sends bytes that other connections may be sending too. */
    CompletableFuture<Void> send(ByteBuf shared) {
        if (shared.capacity() <= KeptBytes.COPIED) {
            copy(shared);
            return Loop.DONE;
        }
        int[] sent = {0};
        return Loop.repeat(() -> {
            int length = Math.min(SLICE, shared.capacity() - sent[0]);
            handOver();
            context.write(shared.slice(sent[0], length), context.voidPromise());
            unflushed = true;
            sent[0] += length;
            return sent[0] == shared.capacity()
                    ? completedFuture(false)
                    : drained().thenApply(done -> true);
        });
    }

    /** Flushes, and completes when the client has taken enough for more to follow. */
    CompletableFuture<Void> drained() {
        flush();
        if (!context.channel().isActive()) {
            return CompletableFuture.failedFuture(gone());
        }
        if (context.channel().isWritable()) {
            return Loop.DONE;
        }
        writable = new CompletableFuture<>();
        return writable;
    }

    /** Whether more may be written without waiting. */
    boolean hasRoom() {
        if (isFull() || !context.channel().isWritable()) {
            flush();
        }
        return context.channel().isWritable();
    }

    void flush() {
        handOver();
        if (unflushed) {
            unflushed = false;
            context.flush();
        }
    }

    /** The channel has become writable, or has closed. */
    void wake() {
        CompletableFuture<Void> waiting = writable;
        if (waiting != null && !context.channel().isActive()) {
            writable = null;
            waiting.completeExceptionally(gone());
        } else if (waiting != null && context.channel().isWritable()) {
            writable = null;
            waiting.complete(null);
        }
    }

    static RekindleException gone() {
        return new RekindleException(ErrorCode.CANCELLED, "The client has gone.");
    }

    private void handOver() {
        ByteBuf gathered = pending;
        pending = null;
        if (gathered != null && context.channel().isActive()) {
            context.write(gathered, context.voidPromise());
            unflushed = true;
        } else if (gathered != null) {
            gathered.release();
        }
    }

    private void report(char type, String severity, String sqlState, Map<Character, String> fields) {
        message(type, out -> {
            Frames.string(out.writeByte('S'), severity);
            Frames.string(out.writeByte('V'), severity);
            Frames.string(out.writeByte('C'), sqlState);
            fields.forEach((field, text) -> Frames.string(out.writeByte(field), text));
            out.writeByte(0);
        });
    }
}
