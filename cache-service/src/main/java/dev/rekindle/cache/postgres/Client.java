package dev.rekindle.cache.postgres;

import dev.rekindle.access.Caller;
import dev.rekindle.access.Login;

/** Who is on a connection, and the way back to them. */
record Client(Services services, Login login, String user, String source, Loop loop, Output out) {
    /** Their rights at this moment. Refuses if the login no longer stands. */
    Caller caller() {
        return services.authenticator().caller(login);
    }
}
