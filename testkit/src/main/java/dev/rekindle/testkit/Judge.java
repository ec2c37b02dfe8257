package dev.rekindle.testkit;

import java.sql.Connection;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Decides whether PostgreSQL could have given an answer, at a moment that the staleness bound allows.
 *
 * <p>Every change goes through the judge, one at a time, and after each it asks PostgreSQL all of the questions. A
 * state counts as current from before its commit was sent until the next commit had returned. An answer must match a
 * state that was current between its request's sending, less the staleness allowed, and its arrival. All times come
 * from this JVM and err toward acquittal, so a slow machine cannot cause a false verdict.
 */
public final class Judge implements AutoCloseable {
    private final Duration bound;
    private final List<Question> questions;
    private final Timeline<Map<Question, Outcome>> history;
    private Postgres postgres;
    private Connection connection;

    /** An answer that PostgreSQL could not have given in time, and what it would have given. */
    public record Violation(Answer answer, Outcome expected, String since) {}

    /** The questions are not strict, but answers to their strict forms are judged too. */
    public Judge(Postgres postgres, Duration bound, List<Question> questions) {
        this.postgres = postgres;
        this.bound = bound;
        this.questions = List.copyOf(questions);
        connection = postgres.begin();
        history = new Timeline<>(askAll());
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
        history.add(description, sentAt, returnedAt, askAll());
    }

    public void restartPostgres() {
        across("a restart", server -> {
            server.restart();
            return server;
        });
    }

    /**
     * Has the outage happen between two commits, so that the fate of none is in doubt. It returns the server to ask from
     * then on, which may have lost some.
     */
    public synchronized void across(String description, UnaryOperator<Postgres> outage) {
        close();
        long beganAt = System.nanoTime();
        postgres = outage.apply(postgres);
        long endedAt = System.nanoTime();
        connection = postgres.begin();
        history.add(description, beganAt, endedAt, askAll());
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

    /** For an answer that is no failure. */
    public synchronized Optional<Violation> violation(Answer answer) {
        Question question = answer.question().strict(false);
        long oldestAllowed = answer.sentAt() - allowance(answer).toNanos();
        List<Timeline.State<Map<Question, Outcome>>> states = history.between(oldestAllowed, answer.receivedAt());
        Timeline.State<Map<Question, Outcome>> oldest = states.get(0);
        Outcome expected = oldest.value().get(question);
        if (expected == null) {
            throw new IllegalArgumentException("Not among the judge's questions: " + question);
        }
        boolean possible = states.stream()
                .anyMatch(state -> answer.outcome().equals(state.value().get(question)));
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
