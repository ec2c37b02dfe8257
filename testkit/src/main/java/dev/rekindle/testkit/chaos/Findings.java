package dev.rekindle.testkit.chaos;

import dev.rekindle.testkit.Answer;
import dev.rekindle.testkit.Judge;
import dev.rekindle.testkit.Outcome;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The checker: what PostgreSQL and the record of rights make of each answer in a history. */
public final class Findings {
    private static final int EXAMPLES = 5;

    private final Map<Offence, Long> offences = new EnumMap<>(Offence.class);
    private final List<String> examples = new ArrayList<>();
    private final Judge judge;
    private long reads;
    private long hits;
    private long unavailable;

    public enum Offence {
        /** The source gave no such answer within the bound. */
        BEYOND_THE_BOUND,
        /** Rows to which the caller had lost the right. */
        FORBIDDEN_ROWS,
        /** Within the bound, but older than it said, or than a strict read allows. */
        OLDER_THAN_STATED,
        /** A failure other than 503. */
        INTERNAL_ERROR
    }

    Findings(Judge judge) {
        this.judge = judge;
    }

    /** Those that were answered with rows or refused, and so were judged. */
    public long reads() {
        return reads;
    }

    public long hits() {
        return hits;
    }

    /** Replies of 503, which are not among the reads. */
    public long unavailable() {
        return unavailable;
    }

    public long count(Offence offence) {
        return offences.getOrDefault(offence, 0L);
    }

    /** The first few of each offence. */
    public List<String> examples() {
        return List.copyOf(examples);
    }

    void check(Ask ask, Answer answer) {
        if (answer.outcome() instanceof Outcome.Failure failure) {
            if (failure.detail().startsWith("503 ")) {
                unavailable++;
            } else {
                note(Offence.INTERNAL_ERROR, answer);
            }
            return;
        }
        reads++;
        hits += answer.isHit() ? 1 : 0;
        Viewer user = ask.user();
        Optional<Judge.Violation> violation = user == null ? judge.violation(answer) : user.violation(answer);
        violation.ifPresent(found -> note(offence(ask, answer), found));
    }

    private Offence offence(Ask ask, Answer answer) {
        Answer unqualified = new Answer(
                answer.question().strict(false),
                answer.outcome(),
                "",
                Optional.empty(),
                answer.sentAt(),
                answer.receivedAt());
        if (ask.user() == null && judge.violation(unqualified).isEmpty()) {
            return Offence.OLDER_THAN_STATED;
        }
        return ask.guarded() && answer.outcome() instanceof Outcome.Rows
                ? Offence.FORBIDDEN_ROWS
                : Offence.BEYOND_THE_BOUND;
    }

    private void note(Offence offence, Object example) {
        if (offences.merge(offence, 1L, Long::sum) <= EXAMPLES) {
            examples.add(offence + ": " + example);
        }
    }
}
