/** The REST API, as {@code META-INF/openapi.yaml} describes it. */
@NullMarked
package dev.rekindle.cache.rest;

import org.jspecify.annotations.NullMarked;
