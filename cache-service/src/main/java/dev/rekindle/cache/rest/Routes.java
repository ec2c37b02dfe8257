package dev.rekindle.cache.rest;

import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.function.Consumer;

/** Some of the REST API. Any bean of this type is served. */
interface Routes {
    List<Route> routes();

    /** {@code path} may have segments such as {@code {name}}, which {@link Exchange#segment} then gives. */
    record Route(HttpMethod method, String path, Consumer<Exchange> handler) {}
}
