package dev.rekindle.cache.grpc;

import com.google.common.base.Ascii;
import dev.rekindle.core.RekindleException;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;

/** Failures as gRPC statuses. */
final class Statuses {
    private static final Metadata.Key<String> CODE = Metadata.Key.of("rekindle-code", Metadata.ASCII_STRING_MARSHALLER);
    private static final Metadata.Key<String> SQLSTATE =
            Metadata.Key.of("rekindle-sqlstate", Metadata.ASCII_STRING_MARSHALLER);
    /** The description travels in a header, and clients limit those. */
    private static final int MAX_DESCRIPTION = 600;

    private Statuses() {}

    static StatusRuntimeException of(RekindleException failure) {
        Status status =
                switch (failure.code()) {
                    case INVALID_REQUEST, QUERY_REJECTED, INVALID_DEFINITION, BAD_DATA -> Status.INVALID_ARGUMENT;
                    case UNAUTHENTICATED -> Status.UNAUTHENTICATED;
                    case ACCESS_DENIED -> Status.PERMISSION_DENIED;
                    case VERSION_CONFLICT -> Status.ABORTED;
                    case UNKNOWN_SOURCE, NOT_FOUND -> Status.NOT_FOUND;
                    case WRITE_REFUSED, UNSUPPORTED -> Status.FAILED_PRECONDITION;
                    case REQUEST_TOO_LARGE, RESULT_TOO_LARGE, OVERLOADED, SOURCE_BUSY, RATE_LIMITED, QUOTA_EXCEEDED ->
                        Status.RESOURCE_EXHAUSTED;
                    case QUERY_TIMEOUT -> Status.DEADLINE_EXCEEDED;
                    case CANCELLED -> Status.CANCELLED;
                    case STOPPING,
                            SOURCE_UNAVAILABLE,
                            BROKER_UNAVAILABLE,
                            REPOSITORY_UNAVAILABLE,
                            STORE_UNAVAILABLE,
                            RIGHTS_UNCONFIRMED -> Status.UNAVAILABLE;
                    case INTERNAL -> Status.INTERNAL;
                };
        Metadata trailers = new Metadata();
        trailers.put(CODE, failure.code().label());
        trailers.put(SQLSTATE, failure.sqlState());
        return status.withDescription(Ascii.truncate(failure.getMessage(), MAX_DESCRIPTION, "..."))
                .asRuntimeException(trailers);
    }
}
