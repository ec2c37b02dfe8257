package dev.rekindle.cache.grpc;

import dev.rekindle.cache.Ask;
import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;
import dev.rekindle.engine.Answer;
import dev.rekindle.v1.ReadRequest;
import dev.rekindle.v1.ReadResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One read of a batch or a watch, and its replies. */
record Item(Ask ask, Payload payload, String etag) {
    static Item of(ReadRequest request) {
        return switch (request.getReadCase()) {
            case QUERY ->
                new Item(
                        new Ask.Free(Protos.query(request.getQuery()), Protos.freshness(request.getQuery())),
                        Payload.of(request.getQuery().getFormat()),
                        request.getEtag());
            case SAVED ->
                new Item(
                        new Ask.Saved(Protos.invocation(request.getSaved())),
                        Payload.of(request.getSaved().getFormat()),
                        request.getEtag());
            case READ_NOT_SET -> throw new RekindleException(ErrorCode.INVALID_REQUEST, "Give either query or saved.");
        };
    }

    static ReadResponse.Builder unchanged(String etag) {
        return ReadResponse.newBuilder().setEtag(etag).setNotModified(true);
    }

    static ReadResponse failed(RekindleException failure) {
        ReadResponse.Builder response = ReadResponse.newBuilder();
        response.getFailureBuilder()
                .setCode(failure.code().label())
                .setSqlstate(failure.sqlState())
                .setDetail(failure.getMessage());
        return response.build();
    }

    CompletableFuture<ReadResponse> result(Answer.Whole whole) {
        return whole.result()
                .as(payload)
                .thenApply(encoded -> ReadResponse.newBuilder()
                        .setEtag(encoded.etag())
                        .setResult(Protos.headed(encoded.all(), whole.served(), encoded.columns()))
                        .build());
    }

    /** Only the status, if the caller has this result. */
    CompletableFuture<ReadResponse> resultUnlessKnown(Answer.Whole whole) {
        return result(whole)
                .thenApply(response -> response.getEtag().equals(etag)
                        ? unchanged(etag)
                                .setResult(Protos.head(whole.served(), List.of()))
                                .build()
                        : response);
    }
}
