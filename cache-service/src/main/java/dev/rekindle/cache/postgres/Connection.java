package dev.rekindle.cache.postgres;

import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import dev.rekindle.access.Login;
import dev.rekindle.cache.Origin;
import dev.rekindle.cache.RequestBudget;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.runtime.Drain;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.vertx.core.net.NetSocket;
import io.vertx.core.net.impl.NetSocketInternal;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Cuts one client's bytes into messages, and hands them over one at a time.
 *
 * <p>A message waits while the one before it is unfinished, or the client is not taking its replies. Reading goes on a
 * little way meanwhile, so that a client who leaves is noticed and its query stopped.
 */
final class Connection extends ChannelInboundHandlerAdapter {
    private static final int MAX_MESSAGE = 4 * 1024 * 1024;
    private static final int MAX_MESSAGE_BEFORE_LOGIN = 32 * 1024;
    private static final int READ_AHEAD = 64 * 1024;
    private static final Duration LOGIN_TIME = Duration.ofSeconds(30);

    private final Services services;
    private final NetSocket socket;
    private final ChannelHandlerContext context;
    private final Loop loop;
    private final Output out;
    private final Handshake handshake;
    private final java.util.concurrent.Future<?> loginDeadline;
    private @Nullable Conversation conversation;
    private ByteBuf received = Unpooled.EMPTY_BUFFER;
    private RequestBudget.@Nullable Share share;
    private @Nullable Login login;
    private boolean busy;
    private boolean pumping;
    private boolean closed;

    Connection(Services services, NetSocket socket) {
        this.services = services;
        this.socket = socket;
        this.context = ((NetSocketInternal) socket).channelHandlerContext();
        this.loop = new Loop(context.executor());
        this.out = new Output(context);
        this.handshake = new Handshake(services, services.backends().enter(), this, out, loop);
        this.loginDeadline = loop.after(LOGIN_TIME, () -> end("57014", "canceling authentication due to timeout"));
    }

    @Override
    public void channelRead(ChannelHandlerContext unused, Object bytes) {
        if (closed) {
            ((ByteBuf) bytes).release();
            return;
        }
        received = ByteToMessageDecoder.MERGE_CUMULATOR.cumulate(context.alloc(), received, (ByteBuf) bytes);
        pump();
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext unused) {
        // Later, since this may be called from within a write.
        loop.execute(() -> {
            out.wake();
            pump();
        });
    }

    @Override
    public void channelInactive(ChannelHandlerContext own) {
        closed = true;
        loginDeadline.cancel(false);
        services.backends().leave();
        if (conversation != null) {
            conversation.close();
        }
        out.wake();
        pump();
        own.fireChannelInactive();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext unused, Throwable failure) {
        if (!(failure instanceof IOException) && !(failure.getCause() instanceof IOException)) {
            report(failure);
        }
        close();
    }

    /** Whether a password sent now could be read by nobody else. */
    boolean isPrivate() {
        return isEncrypted()
                || (context.channel().remoteAddress() instanceof InetSocketAddress client
                        && client.getAddress().isLoopbackAddress());
    }

    boolean isEncrypted() {
        return socket.isSsl();
    }

    /** Bytes that came before the handshake could be anyone's, and must not pass for encrypted ones. */
    CompletableFuture<Void> encrypt() {
        if (received.isReadable()) {
            throw FatalException.violation("received unencrypted data after SSL request");
        }
        out.buffer().writeByte('S');
        out.flush();
        return loop.resume(socket.upgradeToSsl().toCompletionStage().toCompletableFuture())
                .exceptionally(failure -> {
                    close();
                    return null;
                });
    }

    void identify(Login accepted) {
        login = accepted;
    }

    /** Counts and audits a failure, and returns what to tell the client. */
    RekindleException report(Throwable failure) {
        String via = conversation == null ? "PostgreSQL login" : "PostgreSQL statement";
        return services.reads()
                .failed(failure, new Origin(via, socket.remoteAddress().hostAddress(), login));
    }

    /** From now on the conversation gets the messages, and is closed with the connection. */
    void admit(Conversation opened) {
        loginDeadline.cancel(false);
        conversation = opened;
        if (closed) {
            opened.close();
        }
    }

    void end(String sqlState, String message) {
        if (!closed) {
            out.fatal(sqlState, message);
            close();
        }
    }

    /** What the client has left unread is dropped, so it cannot keep the connection open. */
    void close() {
        closed = true;
        out.flush();
        context.close();
    }

    /** Does whatever can be done now. */
    void pump() {
        if (pumping) {
            return;
        }
        pumping = true;
        boolean starved = false;
        try {
            while (!starved && !busy && !closed && received.isReadable() && out.hasRoom()) {
                starved = !handleNext();
            }
        } catch (RuntimeException e) {
            endFor(e);
        } finally {
            pumping = false;
        }
        if (services.backends().isDraining()
                && !closed
                && !received.isReadable()
                && conversation != null
                && conversation.isIdle()) {
            takeLeave();
        }
        out.flush();
        if (closed || !received.isReadable()) {
            received.release();
            received = Unpooled.EMPTY_BUFFER;
        } else {
            received.discardSomeReadBytes();
        }
        if (closed) {
            releaseShare();
        }
        context.channel().config().setAutoRead(starved || received.readableBytes() < READ_AHEAD);
    }

    /** Unlike {@link #end}, it waits for the client to take its last answer. */
    private void takeLeave() {
        RekindleException why = Drain.refusal();
        closed = true;
        out.fatal(why.sqlState(), why.getMessage());
        out.flush();
        context.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(written -> context.close());
    }

    /** Returns false if the message has not all come. */
    private boolean handleNext() {
        int header = handshake.expectsStartUp() ? 0 : 1;
        int available = received.readableBytes();
        if (available < header + Integer.BYTES) {
            return false;
        }
        char type = header == 0 ? 0 : (char) received.getUnsignedByte(received.readerIndex());
        int length = received.getInt(received.readerIndex() + header);
        int limit = conversation == null ? MAX_MESSAGE_BEFORE_LOGIN : MAX_MESSAGE;
        if (length < Integer.BYTES || length > limit) {
            throw FatalException.violation("invalid message length: the limit is %d bytes".formatted(limit));
        }
        if (length > READ_AHEAD) {
            share = share == null ? services.budget().open() : share;
            share.growTo(Math.min(length, available));
        }
        if (available < header + length) {
            return false;
        }
        Body body = new Body(received.skipBytes(header + Integer.BYTES).readSlice(length - Integer.BYTES));
        CompletableFuture<Void> step =
                conversation == null ? handshake.handle(type, body) : conversation.handle(type, body);
        if (step.isDone()) {
            releaseShare();
            step.join();
        } else {
            busy = true;
            step.whenComplete((done, failure) -> {
                busy = false;
                releaseShare();
                if (failure != null) {
                    endFor(failure);
                }
                pump();
            });
        }
        return true;
    }

    private void endFor(Throwable failure) {
        if (Throwables.getRootCause(failure) instanceof FatalException fatal) {
            end(fatal.sqlState(), Strings.nullToEmpty(fatal.getMessage()));
        } else {
            RekindleException known = report(failure);
            boolean badPassword = conversation == null && known.code() == ErrorCode.UNAUTHENTICATED;
            end(badPassword ? "28P01" : known.sqlState(), known.getMessage());
        }
    }

    private void releaseShare() {
        if (share != null) {
            share.release();
            share = null;
        }
    }
}
