package dev.rekindle.systemtests.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rekindle.testkit.Postgres;
import dev.rekindle.testkit.Question;
import dev.rekindle.testkit.Unchecked;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The random mix's database, in schemas of its own: what is asked of it, and the changes that a seed picks. */
final class Shop {
    private static final AtomicInteger CREATED = new AtomicInteger();
    private static final Pattern DIGIT = Pattern.compile("#");
    private static final List<String> WRITES = statements("writes.sql");
    private static final List<String> DEFINITIONS = statements("definitions.sql");
    private static final String ROLES = """
            DO $$ BEGIN
                CREATE ROLE north_manager ROLE app;
                CREATE ROLE south_manager ROLE app;
                CREATE ROLE clerk ROLE app;
            EXCEPTION WHEN duplicate_object THEN NULL;
            END $$
            """;

    private final String schema = "mix_" + CREATED.incrementAndGet();
    /** First on the search path, so that a table made here shadows its namesake. */
    private final String frontSchema = schema + "_front";

    private final String searchPath = frontSchema + ", " + schema;
    private final Map<String, Integer> turns = new HashMap<>();
    private final Random random;

    Shop(Postgres postgres, Random random) {
        this.random = random;
        postgres.executeAsSuperuser(ROLES);
        postgres.execute("""
                CREATE SCHEMA %1$s; CREATE SCHEMA %2$s; GRANT USAGE ON SCHEMA %1$s, %2$s TO public;
                SET search_path = %1$s;
                """.formatted(schema, frontSchema) + resource("schema.sql"));
    }

    List<Question> questions() {
        Question wages = Question.of("SELECT store, amount FROM wages ORDER BY store");
        return Stream.of(
                        Question.of("SELECT * FROM stores ORDER BY id"),
                        Question.of("SELECT * FROM dear_products ORDER BY id"),
                        Question.of("SELECT * FROM regional_sales ORDER BY region"),
                        Question.of("SELECT * FROM sales_snapshot"),
                        Question.of("SELECT sum(units) FROM sales WHERE product >= 5"),
                        Question.of("SELECT count(*), sum(units) FROM early_sales"),
                        Question.of("SELECT sum(units * price) FROM sales JOIN products ON id = product"),
                        Question.of("SELECT count(*), sum(units) FROM returns"),
                        Question.of("SELECT percent FROM rates"),
                        Question.of("SELECT doubled(level) FROM levels"),
                        Question.of("SELECT avg(price) FROM products").with("role", "clerk"),
                        wages,
                        wages.with("role", "north_manager"),
                        wages.with("role", "south_manager"),
                        wages.with("role", "clerk").with("app.store", "1"),
                        wages.with("role", "clerk").with("app.store", "2"))
                .map(question -> question.with("search_path", searchPath))
                .toList();
    }

    String nextWrite() {
        return expand(pick(WRITES));
    }

    /** Locks no row, so it can stay uncommitted while other writes go by. */
    String nextInsert() {
        return expand("INSERT INTO sales VALUES (#, #, ##)");
    }

    String nextDefinition() {
        String line = pick(DEFINITIONS);
        String[] forms = line.split(" => ");
        return expand(forms[(turns.merge(line, 1, Integer::sum) - 1) % forms.length]);
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private String expand(String template) {
        String sql = DIGIT.matcher(template).replaceAll(digit -> Integer.toString(random.nextInt(10)));
        return "SET LOCAL search_path = %s; %s".formatted(searchPath, sql.replace("{front}", frontSchema));
    }

    private static List<String> statements(String file) {
        return resource(file).lines().filter(line -> !line.startsWith("--")).toList();
    }

    private static String resource(String file) {
        return Unchecked.get(() -> {
            try (InputStream in = Shop.class.getResourceAsStream("/mix/" + file)) {
                return new String(in.readAllBytes(), UTF_8);
            }
        });
    }
}
