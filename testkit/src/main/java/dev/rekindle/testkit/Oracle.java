package dev.rekindle.testkit;

import com.fasterxml.jackson.databind.JsonNode;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Puts a question straight to PostgreSQL, under the question's settings. Its columns need distinct names. */
public final class Oracle {
    private static final String ACCESS_RULE_OR_SYNTAX = "42";

    private Oracle() {}

    /** On a connection of its own. */
    public static Outcome ask(Postgres postgres, Question question) {
        return Unchecked.get(() -> {
            try (Connection connection = postgres.begin()) {
                return ask(connection, question);
            }
        });
    }

    /** The connection must not commit by itself. */
    public static Outcome ask(Connection connection, Question question) throws SQLException {
        try {
            for (Map.Entry<String, String> setting : question.settings().entrySet()) {
                Sql.execute(
                        connection,
                        "SELECT set_config(%s, %s, true)"
                                .formatted(Sql.literal(setting.getKey()), Sql.literal(setting.getValue())));
            }
            List<List<JsonNode>> rows = new ArrayList<>();
            for (List<@Nullable String> row :
                    Sql.query(connection, "SELECT to_json(answer) FROM (%s) answer".formatted(question.sql()))) {
                List<JsonNode> cells = new ArrayList<>();
                Json.read(Objects.requireNonNull(row.get(0))).forEach(cells::add);
                rows.add(cells);
            }
            return new Outcome.Rows(Json.write(rows));
        } catch (SQLException e) {
            if (e.getSQLState() == null || !e.getSQLState().startsWith(ACCESS_RULE_OR_SYNTAX)) {
                throw e;
            }
            return new Outcome.Refusal(e.getSQLState());
        } finally {
            connection.rollback();
        }
    }
}
