package dev.rekindle.flows.sink;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;

/**
 * A comparison of one of the table's columns.
 *
 * @param value of the column's kind: a {@link BigDecimal}, {@link Boolean}, {@link LocalDateTime}, {@link OffsetDateTime} or text
 */
public record Filter(String column, String operator, Object value) {}
