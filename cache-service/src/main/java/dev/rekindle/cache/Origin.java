package dev.rekindle.cache;

import dev.rekindle.access.Login;
import org.jspecify.annotations.Nullable;

/**
 * Where a request came from, for the audit log.
 *
 * @param via the protocol and the operation, with nothing of the caller's data
 * @param login null until credentials have been accepted
 */
public record Origin(
        String via, @Nullable String address, @Nullable Login login) {}
