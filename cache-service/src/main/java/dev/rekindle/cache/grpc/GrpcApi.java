package dev.rekindle.cache.grpc;

import com.google.protobuf.ByteString;
import dev.rekindle.access.Login;
import dev.rekindle.cache.Backpressure;
import dev.rekindle.cache.Reads;
import dev.rekindle.cache.RequestBudget;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.engine.Answer;
import dev.rekindle.runtime.Settings;
import dev.rekindle.v1.QueryRequest;
import dev.rekindle.v1.QueryResponse;
import dev.rekindle.v1.QueryServiceGrpc;
import dev.rekindle.v1.SavedQueryRequest;
import io.grpc.stub.StreamObserver;
import io.quarkus.grpc.GrpcService;
import io.quarkus.grpc.RegisterInterceptor;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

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
        reply(call, read(request, call));
    }

    @Override
    public void streamQuery(QueryRequest request, StreamObserver<QueryResponse> observer) {
        Call call = new Call(observer, reads);
        stream(call, read(request, call));
    }

    @Override
    public void runSavedQuery(SavedQueryRequest request, StreamObserver<QueryResponse> observer) {
        Call call = new Call(observer, reads);
        reply(call, read(request, call));
    }

    @Override
    public void streamSavedQuery(SavedQueryRequest request, StreamObserver<QueryResponse> observer) {
        Call call = new Call(observer, reads);
        stream(call, read(request, call));
    }

    private void reply(Call call, CompletableFuture<Answer> reading) {
        call.reply(reading.thenCompose(answer -> {
            if (answer instanceof Answer.Streamed streamed) {
                return collect(streamed);
            }
            return ((Answer.Whole) answer)
                    .result()
                    .as(Protos.ENCODING)
                    .thenApply(encoded -> Protos.headed(encoded.all(), answer.served(), encoded.columns()));
        }));
    }

    private static void stream(Call call, CompletableFuture<Answer> reading) {
        call.when(reading, answer -> {
            if (answer instanceof Answer.Streamed streamed) {
                Backpressure backpressure = new Backpressure(call.cancellation);
                CompletableFuture<Void> headed = new CompletableFuture<>();
                call.send(Protos.head(answer.served(), streamed.columns()), () -> headed.complete(null));
                call.when(
                        streamed.rows()
                                .drainTo(rows -> backpressure.await(sent -> {
                                    QueryResponse batch = Protos.message(Protos.serialise(
                                            rows, streamed.columns().size()));
                                    headed.thenRun(() -> call.send(batch, sent));
                                })),
                        whole -> call.complete());
            } else {
                call.when(
                        ((Answer.Whole) answer).result().as(Protos.ENCODING),
                        encoded -> call.send(
                                Protos.head(answer.served(), encoded.columns()),
                                () -> sendAll(call, encoded.batches().iterator())));
            }
        });
    }

    private CompletableFuture<Answer> read(QueryRequest request, Call call) {
        return withLogin(
                request.getSerializedSize(),
                login -> reads.read(login, Protos.query(request), Protos.freshness(request), call.cancellation));
    }

    private CompletableFuture<Answer> read(SavedQueryRequest request, Call call) {
        return withLogin(
                request.getSerializedSize(),
                login -> reads.readSaved(login, Protos.invocation(request), call.cancellation));
    }

    private CompletableFuture<Answer> withLogin(int requestSize, Function<Login, CompletableFuture<Answer>> read) {
        RequestBudget.Share share = budget.open();
        return TokenInterceptor.login()
                .thenCompose(login -> {
                    share.growTo(requestSize);
                    return read.apply(login);
                })
                .whenComplete((answer, failure) -> share.release());
    }

    private static void sendAll(Call call, Iterator<QueryResponse> batches) {
        if (batches.hasNext()) {
            call.send(batches.next(), () -> sendAll(call, batches));
        } else {
            call.complete();
        }
    }

    private CompletableFuture<QueryResponse> collect(Answer.Streamed streamed) {
        List<ByteString> all = new ArrayList<>();
        AtomicLong size = new AtomicLong();
        return streamed.rows()
                .drainTo(rows -> {
                    if (size.addAndGet(rows.size()) > maxUnarySize) {
                        throw new RekindleException(
                                ErrorCode.RESULT_TOO_LARGE,
                                "The result has more than %d bytes. Use StreamQuery.".formatted(maxUnarySize));
                    }
                    all.addAll(Protos.serialise(rows, streamed.columns().size()));
                })
                .thenApply(whole -> Protos.headed(Protos.message(all), streamed.served(), streamed.columns()));
    }
}
