package dev.rekindle.cache.grpc;

import com.google.common.collect.Lists;
import dev.rekindle.access.Login;
import dev.rekindle.cache.Backpressure;
import dev.rekindle.cache.Reads;
import dev.rekindle.cache.RequestBudget;
import dev.rekindle.cache.Watches;
import dev.rekindle.engine.Answer;
import dev.rekindle.engine.RowStream;
import dev.rekindle.v1.BatchRequest;
import dev.rekindle.v1.BatchResponse;
import dev.rekindle.v1.ModelRequest;
import dev.rekindle.v1.QueryRequest;
import dev.rekindle.v1.QueryResponse;
import dev.rekindle.v1.QueryServiceGrpc;
import dev.rekindle.v1.ReadRequest;
import dev.rekindle.v1.ReadResponse;
import dev.rekindle.v1.ResultFormat;
import dev.rekindle.v1.SavedQueryRequest;
import io.grpc.stub.StreamObserver;
import io.quarkus.grpc.GrpcService;
import io.quarkus.grpc.RegisterInterceptor;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;

/** {@code rekindle.v1.QueryService}. */
@GrpcService
@RegisterInterceptor(TokenInterceptor.class)
public class GrpcApi extends QueryServiceGrpc.QueryServiceImplBase {
    private final Reads reads;
    private final Watches watches;
    private final RequestBudget budget;

    GrpcApi(Reads reads, Watches watches, RequestBudget budget) {
        this.reads = reads;
        this.watches = watches;
        this.budget = budget;
    }

    @Override
    public void query(QueryRequest request, StreamObserver<QueryResponse> observer) {
        Call<QueryResponse> call = new Call<>(observer, reads);
        reply(call, read(request, call), request.getFormat());
    }

    @Override
    public void streamQuery(QueryRequest request, StreamObserver<QueryResponse> observer) {
        Call<QueryResponse> call = new Call<>(observer, reads);
        stream(call, read(request, call), request.getFormat());
    }

    @Override
    public void runSavedQuery(SavedQueryRequest request, StreamObserver<QueryResponse> observer) {
        Call<QueryResponse> call = new Call<>(observer, reads);
        reply(call, read(request, call), request.getFormat());
    }

    @Override
    public void streamSavedQuery(SavedQueryRequest request, StreamObserver<QueryResponse> observer) {
        Call<QueryResponse> call = new Call<>(observer, reads);
        stream(call, read(request, call), request.getFormat());
    }

    @Override
    public void queryModel(ModelRequest request, StreamObserver<QueryResponse> observer) {
        Call<QueryResponse> call = new Call<>(observer, reads);
        reply(call, read(request, call), request.getFormat());
    }

    @Override
    public void streamModel(ModelRequest request, StreamObserver<QueryResponse> observer) {
        Call<QueryResponse> call = new Call<>(observer, reads);
        stream(call, read(request, call), request.getFormat());
    }

    @Override
    public void batch(BatchRequest request, StreamObserver<BatchResponse> observer) {
        Call<BatchResponse> call = new Call<>(observer, reads);
        call.reply(withLogin(request.getSerializedSize(), login -> {
            List<Item> items = request.getQueriesList().stream().map(Item::of).toList();
            List<CompletableFuture<Answer.Whole>> answers =
                    reads.readBatch(login, items.stream().map(Item::ask).toList(), call.cancellation);
            List<CompletableFuture<ReadResponse>> results = IntStream.range(0, items.size())
                    .mapToObj(i -> answers.get(i)
                            .thenCompose(items.get(i)::resultUnlessKnown)
                            .exceptionally(failure -> Item.failed(call.report(failure))))
                    .toList();
            return CompletableFuture.allOf(results.toArray(CompletableFuture<?>[]::new))
                    .thenApply(all -> BatchResponse.newBuilder()
                            .addAllResults(Lists.transform(results, CompletableFuture::join))
                            .build());
        }));
    }

    @Override
    public void watch(ReadRequest request, StreamObserver<ReadResponse> observer) {
        Call<ReadResponse> call = new Call<>(observer, reads);
        call.when(TokenInterceptor.login(), login -> {
            Watches.checkRequestSize(request.getSerializedSize());
            Item item = Item.of(request);
            watches.open(login, item.ask(), item.etag(), new WatchStream(call, item), call.cancellation);
        });
    }

    private void reply(Call<QueryResponse> call, CompletableFuture<Answer> reading, ResultFormat format) {
        call.reply(reading.thenCompose(answer -> reads.whole(answer, "Use StreamQuery."))
                .thenCompose(whole -> whole.result()
                        .as(Payload.of(format))
                        .thenApply(encoded -> Protos.headed(encoded.all(), whole.served(), encoded.columns()))));
    }

    private static void stream(Call<QueryResponse> call, CompletableFuture<Answer> reading, ResultFormat format) {
        call.when(reading, answer -> {
            Payload payload = Payload.of(format);
            if (answer instanceof Answer.Streamed streamed) {
                Backpressure backpressure = new Backpressure(call.cancellation);
                CompletableFuture<Void> headed = new CompletableFuture<>();
                call.send(Protos.head(answer.served(), streamed.columns()), () -> headed.complete(null));
                RowStream.Sink writer = payload.writer(
                        streamed.columns(),
                        batch -> backpressure.await(sent -> headed.thenRun(() -> call.send(batch, sent))));
                call.when(streamed.rows().drainTo(writer), whole -> call.complete());
            } else {
                call.when(
                        ((Answer.Whole) answer).result().as(payload),
                        encoded -> call.send(
                                Protos.head(answer.served(), encoded.columns()),
                                () -> sendAll(call, encoded.batches().iterator())));
            }
        });
    }

    private CompletableFuture<Answer> read(QueryRequest request, Call<?> call) {
        return withLogin(
                request.getSerializedSize(),
                login -> reads.read(login, Protos.query(request), Protos.freshness(request), call.cancellation));
    }

    private CompletableFuture<Answer> read(SavedQueryRequest request, Call<?> call) {
        return withLogin(
                request.getSerializedSize(),
                login -> reads.readSaved(login, Protos.invocation(request), call.cancellation));
    }

    private CompletableFuture<Answer> read(ModelRequest request, Call<?> call) {
        return withLogin(
                request.getSerializedSize(),
                login -> reads.readModel(login, Protos.modelRead(request), call.cancellation));
    }

    private <T> CompletableFuture<T> withLogin(int requestSize, Function<Login, CompletableFuture<T>> read) {
        RequestBudget.Share share = budget.open();
        return TokenInterceptor.login()
                .thenCompose(login -> {
                    share.growTo(requestSize);
                    return read.apply(login);
                })
                .whenComplete((answer, failure) -> share.release());
    }

    private static void sendAll(Call<QueryResponse> call, Iterator<QueryResponse> batches) {
        if (batches.hasNext()) {
            call.send(batches.next(), () -> sendAll(call, batches));
        } else {
            call.complete();
        }
    }
}
