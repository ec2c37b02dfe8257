package dev.rekindle.testkit;

import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Decides whether PostgreSQL could have given an answer, at a moment that the staleness bound allows.
 *
 * <p>Every change goes through the judge, one at a time, and after each it asks PostgreSQL all of the questions. A
 * state counts as current from before its commit was sent until the next commit had returned. An answer must match a
 * state that was current between its request's sending, less the staleness allowed, and its arrival. All times come
 * from this JVM and err toward acquittal, so a slow machine cannot cause a false verdict.
 */
public final class Judge implements AutoCloseable {
    private final Postgres postgres;
    private final Duration bound;
    private final List<Question> questions;
    private final List<State> history = new ArrayList<>();
    private Connection connection;

    private record State(String cause, long earliestStart, long latestStart, Map<Question, Outcome> outcomes) {}

    /** An answer that PostgreSQL could not have given in time, and what it would have given. */
    public record Violation(Answer answer, Outcome expected, String since) {}

    /** The questions are not strict, but answers to their strict forms are judged too. */
    public Judge(Postgres postgres, Duration bound, List<Question> questions) {
        this.postgres = postgres;
        this.bound = bound;
        this.questions = List.copyOf(questions);
        connection = postgres.begin();
        long now = System.nanoTime();
        history.add(new State("the start", now, now, askAll()));
    }

    public List<Question> questions() {
        return questions;
    }

    /** Runs the statements as {@code app}, in one transaction. */
    public synchronized void commit(String sql) {
        Unchecked.run(() -> Sql.execute(connection, sql));
        commit(sql, connection);
    }

    /** Commits the transaction that is open on another connection. */
    public synchronized void commit(String description, Connection writer) {
        long sentAt = System.nanoTime();
        Unchecked.run(writer::commit);
        long returnedAt = System.nanoTime();
        history.add(new State(description, sentAt, returnedAt, askAll()));
    }

    /** Between two commits, so that the fate of none is in doubt. */
    public synchronized void restartPostgres() {
        close();
        postgres.restart();
        connection = postgres.begin();
    }

    /** Holds each answer to the staleness that it states, if that is tighter than the bound. Failures are not judged. */
    public synchronized List<Violation> violations(Collection<Answer> answers) {
        return answers.stream()
                .filter(answer -> !(answer.outcome() instanceof Outcome.Failure))
                .flatMap(answer -> violation(answer).stream())
                .toList();
    }

    @Override
    public synchronized void close() {
        Unchecked.run(connection::close);
    }

    private Optional<Violation> violation(Answer answer) {
        Question question = answer.question().strict(false);
        long oldestAllowed = answer.sentAt() - allowance(answer).toNanos();
        int first = 0;
        while (first + 1 < history.size() && history.get(first + 1).latestStart() - oldestAllowed < 0) {
            first++;
        }
        State oldest = history.get(first);
        Outcome expected = oldest.outcomes().get(question);
        if (expected == null) {
            throw new IllegalArgumentException("Not among the judge's questions: " + question);
        }
        boolean possible = history.subList(first, history.size()).stream()
                .takeWhile(state -> state.earliestStart() - answer.receivedAt() <= 0)
                .anyMatch(state -> answer.outcome().equals(state.outcomes().get(question)));
        return possible ? Optional.empty() : Optional.of(new Violation(answer, expected, oldest.cause()));
    }

    private Duration allowance(Answer answer) {
        return answer.question().strict()
                ? Duration.ZERO
                : answer.staleness()
                        .filter(stated -> stated.compareTo(bound) < 0)
                        .orElse(bound);
    }

    private Map<Question, Outcome> askAll() {
        Map<Question, Outcome> outcomes = new HashMap<>();
        for (Question question : questions) {
            outcomes.put(question, Unchecked.get(() -> Oracle.ask(connection, question)));
        }
        return outcomes;
    }
}
