package dev.rekindle.cache.grpc;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.protobuf.ByteString;
import dev.rekindle.cache.Reads;
import dev.rekindle.cache.RequestBudget;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.query.Column;
import dev.rekindle.engine.Answer;
import dev.rekindle.engine.Served;
import dev.rekindle.runtime.Settings;
import dev.rekindle.v1.QueryRequest;
import dev.rekindle.v1.QueryResponse;
import dev.rekindle.v1.QueryServiceGrpc;
import io.grpc.stub.StreamObserver;
import io.quarkus.grpc.GrpcService;
import io.quarkus.grpc.RegisterInterceptor;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** {@code rekindle.v1.QueryService}. */
@GrpcService
@RegisterInterceptor(TokenInterceptor.class)
public class GrpcApi extends QueryServiceGrpc.QueryServiceImplBase {
    private final Reads reads;
    private final RequestBudget budget;
    private final int maxUnarySize;

    GrpcApi(Reads reads, RequestBudget budget, Settings settings) {
        this.reads = reads;
        this.budget = budget;
        this.maxUnarySize = settings.maxResultSize();
    }

    @Override
    public void query(QueryRequest request, StreamObserver<QueryResponse> observer) {
        Call call = new Call(observer, reads);
        call.reply(read(request, call).thenCompose(answer -> {
            if (answer instanceof Answer.Streamed streamed) {
                return collect(streamed, new ArrayList<>(), 0);
            }
            return ((Answer.Whole) answer)
                    .result()
                    .as(Protos.ENCODING)
                    .thenApply(encoded -> Protos.headed(encoded.all(), answer.served(), encoded.columns()));
        }));
    }

    @Override
    public void streamQuery(QueryRequest request, StreamObserver<QueryResponse> observer) {
        Call call = new Call(observer, reads);
        call.when(read(request, call), answer -> {
            if (answer instanceof Answer.Streamed streamed) {
                stream(
                        call,
                        answer.served(),
                        streamed.columns(),
                        () -> streamed.rows()
                                .next()
                                .thenApplyAsync(batch -> batch.map(rows -> Protos.message(Protos.serialise(
                                        rows, streamed.columns().size())))));
                return;
            }
            call.when(((Answer.Whole) answer).result().as(Protos.ENCODING), encoded -> {
                Queue<QueryResponse> batches = new ArrayDeque<>(encoded.batches());
                stream(
                        call,
                        answer.served(),
                        encoded.columns(),
                        () -> completedFuture(Optional.ofNullable(batches.poll())));
            });
        });
    }

    private CompletableFuture<Answer> read(QueryRequest request, Call call) {
        RequestBudget.Share share = budget.open();
        return completedFuture(request)
                .thenCompose(asked -> {
                    share.growTo(asked.getSerializedSize());
                    return reads.read(Protos.query(asked), Protos.freshness(asked), call.cancellation);
                })
                .whenComplete((answer, failure) -> share.release());
    }

    private static void stream(
            Call call, Served served, List<Column> columns, Supplier<CompletableFuture<Optional<QueryResponse>>> rows) {
        Queue<QueryResponse> head =
                new ArrayDeque<>(List.of(Protos.headed(QueryResponse.getDefaultInstance(), served, columns)));
        call.stream(() -> head.isEmpty() ? rows.get() : completedFuture(Optional.of(head.remove())));
    }

    private CompletableFuture<QueryResponse> collect(Answer.Streamed streamed, List<ByteString> rows, long size) {
        if (size > maxUnarySize) {
            throw new RekindleException(
                    ErrorCode.RESULT_TOO_LARGE,
                    "The result has more than %d bytes. Use StreamQuery.".formatted(maxUnarySize));
        }
        return streamed.rows().next().thenComposeAsync(batch -> {
            if (batch.isEmpty()) {
                return completedFuture(Protos.headed(Protos.message(rows), streamed.served(), streamed.columns()));
            }
            rows.addAll(Protos.serialise(batch.get(), streamed.columns().size()));
            return collect(streamed, rows, size + batch.get().size());
        });
    }
}
