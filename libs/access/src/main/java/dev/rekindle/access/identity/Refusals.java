package dev.rekindle.access.identity;

import dev.rekindle.core.ErrorCode;
import dev.rekindle.core.RekindleException;

/** Failed logins. No message quotes a credential. */
final class Refusals {
    private Refusals() {}

    static RekindleException unauthenticated(String message) {
        return new RekindleException(ErrorCode.UNAUTHENTICATED, message);
    }

    static RekindleException invalidToken() {
        return unauthenticated("The token is not valid.");
    }

    static RekindleException expiredToken() {
        return unauthenticated("The token has expired.");
    }
}
