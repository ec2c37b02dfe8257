/** Entities as YAML and JSON documents. */
@NullMarked
package dev.rekindle.catalog.document;

import org.jspecify.annotations.NullMarked;
