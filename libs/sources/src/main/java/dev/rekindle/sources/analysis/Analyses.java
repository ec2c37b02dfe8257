package dev.rekindle.sources.analysis;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.rekindle.core.footprint.Footprint;
import dev.rekindle.sources.wire.Command;
import dev.rekindle.sources.wire.Field;
import dev.rekindle.sources.wire.Row;
import dev.rekindle.sources.wire.Session;
import dev.rekindle.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Analyses statements, and remembers the outcome. Whoever uses a remembered one must first run its check. */
public final class Analyses {
    private static final long MEMORY = 32L << 20;
    private static final Command BEGIN = Command.of("begin isolation level repeatable read read only");
    private static final Command SEARCH_PATH = Command.of("show search_path");
    private static final Command LOCKS =
            Command.of("select relation from pg_lock_status() where pid = pg_backend_pid() and locktype = 'relation'");
    private static final Command ROLES =
            Command.of("select oid, rolname from pg_roles where rolname in (current_user, session_user)");

    private final Cache<Subject, Analysis> known = Caffeine.newBuilder()
            .maximumWeight(MEMORY)
            .weigher(
                    (Subject subject, Analysis analysis) -> subject.normalForm().length()
                            + subject.settings().toString().length()
                            + 200
                                    * (analysis.footprint().definitions().size()
                                            + analysis.shape().fields().size()))
            .build();

    private record Subject(String normalForm, Map<String, String> settings) {}

    public Optional<Analysis> known(Statement statement, Map<String, String> settings) {
        return Optional.ofNullable(known.getIfPresent(new Subject(statement.normalForm(), settings)));
    }

    public void clear() {
        known.invalidateAll();
    }

    /**
     * Has PostgreSQL parse the statement, which locks every relation that it reaches through views and policies, and
     * follows the catalog from there. The catalog is read under one snapshot, taken before the parse, so if the
     * fingerprints still agree afterward then nothing changed in between.
     */
    public Analysis analyse(
            Session session, Statement statement, Map<String, String> settings, List<Command> applySettings) {
        List<Command> opening = new ArrayList<>(List.of(BEGIN, Command.of("select")));
        opening.addAll(applySettings);
        opening.add(SEARCH_PATH);
        String searchPath = session.run(opening).get(opening.size() - 1).get(0).text(0);
        session.timeout(Duration.ZERO);
        List<Field> fields = session.describe(statement.text());
        List<List<Row>> context = session.run(List.of(Fingerprints.SETTINGS, LOCKS, ROLES));

        Dependencies dependencies = new Dependencies(session, searchPath, context.get(2));
        dependencies.follow(
                statement,
                context.get(1).stream().map(lock -> lock.number(0)).toList(),
                fields.stream()
                        .map(field -> Integer.toUnsignedLong(field.typeOid()))
                        .toList());
        ResultShape shape = ResultShape.read(session, fields);
        List<Footprint.Definition> definitions = Fingerprints.read(session, dependencies.objects());
        session.all(Command.of("rollback"));

        Findings findings = dependencies.findings();
        Analysis analysis = new Analysis(
                shape,
                new Footprint(dependencies.tables(), definitions, findings.guardsAccess()),
                Fingerprints.Check.of(definitions),
                findings.bypass(),
                findings.mayLeaveState());
        known.put(new Subject(statement.normalForm(), settings), analysis);
        return analysis;
    }
}
