/** Turns API tokens, OIDC tokens and directory passwords into logins. */
@NullMarked
package dev.rekindle.access.identity;

import org.jspecify.annotations.NullMarked;
