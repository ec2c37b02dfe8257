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

    /** The same whether or not there is such a user. */
    static RekindleException wrongPassword() {
        return unauthenticated("The user, or their password or token, is not valid.");
    }

    static RekindleException noUser() {
        return unauthenticated("The user is disabled or gone.");
    }

    /** The caller is not yet known, so the cause is for the log alone. */
    static RekindleException providerUnavailable() {
        return new RekindleException(
                ErrorCode.RIGHTS_UNCONFIRMED, "The identity provider cannot be asked: see the service's log.");
    }
}
