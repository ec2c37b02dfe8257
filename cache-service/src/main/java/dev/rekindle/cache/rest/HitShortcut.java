package dev.rekindle.cache.rest;

import dev.rekindle.cache.Authenticator;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.impl.ConnectionBase;
import org.jspecify.annotations.Nullable;

/**
 * Answers plain hits on one HTTP/1.1 connection, between Netty's decoder and Vert.x, whose routing costs several times what
 * the hit does. Any other request passes through untouched, so every refusal and error comes from the route.
 *
 * <p>Replies must leave in the order of their requests. So it is open only from when the reply to the last request that it
 * passed on has been written, until it passes on another.
 */
final class HitShortcut extends ChannelInboundHandlerAdapter {
    private final HitReplies replies;
    private final Authenticator.KnownLogins logins;
    private final ChannelHandlerContext beyondEncoder;
    private final int maxBody;
    private @Nullable HttpRequest lastPassed;
    private @Nullable HttpRequest awaitingBody;
    private boolean open;
    private boolean unflushed;

    private HitShortcut(HitReplies replies, ChannelHandlerContext beyondEncoder, int maxBody) {
        this.maxBody = maxBody;
        this.replies = replies;
        this.logins = replies.logins();
        this.beyondEncoder = beyondEncoder;
    }

    static void install(HttpServerRequest request, HitReplies replies) {
        ChannelHandlerContext vertx = contextOf(request);
        ChannelHandlerContext encoder = vertx.pipeline().context(HttpResponseEncoder.class);
        if (replies.isEnabled() && encoder != null && vertx.pipeline().get(HitShortcut.class) == null) {
            int maxBody = QueryRoute.atOnce(request.connection().isSsl());
            vertx.pipeline().addBefore(vertx.name(), "hits", new HitShortcut(replies, encoder, maxBody));
        }
    }

    /** The request has been read to its end, and all of its reply has been written. */
    @SuppressWarnings("ReferenceEquality") // Vert.x hands on the decoder's own headers.
    static void answered(HttpServerRequest request) {
        HitShortcut shortcut = contextOf(request).pipeline().get(HitShortcut.class);
        if (shortcut != null && shortcut.lastPassed != null && shortcut.lastPassed.headers() == request.headers()) {
            shortcut.lastPassed = null;
            shortcut.open = true;
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        HttpRequest waiting = awaitingBody;
        awaitingBody = null;
        if (waiting != null) {
            if (message instanceof LastHttpContent body && answer(context, waiting, body)) {
                body.release();
                return;
            }
            pass(context, waiting);
        }
        if (open && message instanceof HttpRequest request && isPlainQuery(request)) {
            awaitingBody = request;
        } else {
            pass(context, message);
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (unflushed) {
            unflushed = false;
            beyondEncoder.flush();
        }
        context.fireChannelReadComplete();
    }

    private boolean answer(ChannelHandlerContext context, HttpRequest request, LastHttpContent body) {
        // Vert.x stops reading from a caller who does not take their replies.
        boolean answered = context.channel().isWritable()
                && body.decoderResult().isSuccess()
                && replies.reply(logins, (MultiMap) request.headers(), body.content(), maxBody, beyondEncoder);
        unflushed |= answered;
        return answered;
    }

    private void pass(ChannelHandlerContext context, Object message) {
        if (message instanceof HttpRequest request) {
            open = false;
            lastPassed = request;
        }
        context.fireChannelRead(message);
    }

    private static boolean isPlainQuery(HttpRequest request) {
        return request.decoderResult().isSuccess()
                && request.method().equals(HttpMethod.POST)
                && request.uri().equals(QueryRoute.PATH)
                && request.protocolVersion().equals(HttpVersion.HTTP_1_1)
                && !(request instanceof LastHttpContent)
                && request.headers() instanceof MultiMap headers
                && HitReplies.understands(headers)
                && HttpUtil.isKeepAlive(request);
    }

    private static ChannelHandlerContext contextOf(HttpServerRequest request) {
        return ((ConnectionBase) request.connection()).channelHandlerContext();
    }
}
