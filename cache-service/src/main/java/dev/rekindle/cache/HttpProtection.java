package dev.rekindle.cache;

import dev.rekindle.runtime.ListenerTls;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.vertx.http.runtime.VertxHttpConfig;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/** Stops start-up before the HTTP port opens, if it would take credentials in clear. The other services take none. */
@Singleton
class HttpProtection {
    void check(@Observes @Priority(0) StartupEvent start, ListenerTls tls, VertxHttpConfig http) {
        if (http.insecureRequests().orElse(null) != VertxHttpConfig.InsecureRequests.DISABLED) {
            tls.permitCleartext(http.host());
        }
    }
}
