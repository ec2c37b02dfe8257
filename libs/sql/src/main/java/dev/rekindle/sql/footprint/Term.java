package dev.rekindle.sql.footprint;

import com.google.common.collect.ImmutableList;
import java.util.List;

/**
 * A variable, or a function of one whose inverse is known. A variable is one column of one occurrence of a table, or of a
 * set operation. A term is NULL whenever its variable is.
 *
 * @param steps applied in order
 * @param type that of the outcome
 */
record Term(int variable, List<Step> steps, SqlType type) {
    static Term of(int variable, SqlType type) {
        return new Term(variable, List.of(), type);
    }

    Term then(List<Step> more, SqlType outcome) {
        return new Term(
                variable,
                ImmutableList.<Step>builder().addAll(steps).addAll(more).build(),
                outcome);
    }
}
