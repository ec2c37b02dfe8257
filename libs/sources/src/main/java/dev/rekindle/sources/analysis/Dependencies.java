package dev.rekindle.sources.analysis;

import com.google.common.base.Ascii;
import com.google.common.collect.Sets;
import dev.rekindle.core.RekindleException;
import dev.rekindle.core.footprint.CatalogObject;
import dev.rekindle.core.footprint.CatalogObject.Kind;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.query.Cacheability.Reason;
import dev.rekindle.sources.analysis.CatalogQueries.Relation;
import dev.rekindle.sources.analysis.CatalogQueries.Routine;
import dev.rekindle.sources.wire.Row;
import dev.rekindle.sources.wire.Session;
import dev.rekindle.sql.Choices;
import dev.rekindle.sql.Mentions;
import dev.rekindle.sql.Statement;
import dev.rekindle.sql.tree.NotFollowedException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Walks from a statement to everything that its answer can depend on: relations, their views and policies, functions
 * and their bodies, types, casts, roles, and the names that a new object could shadow.
 *
 * <p>Relations come from PostgreSQL's locks where it has parsed the text. Everything else is found by name, taking
 * every overload in every schema that could be searched, which errs toward too much.
 */
final class Dependencies {
    private static final int MAX_OBJECTS = 5_000;
    private static final Pattern PATH_ENTRY = Pattern.compile("\"((?:[^\"]++|\"\")*+)\"|([^,\\s]+)");
    /** The {@code reg*} types and {@code aclitem}, whose text is looked up in the catalog. */
    private static final Set<Long> CATALOG_TYPES =
            Set.of(24L, 1033L, 1034L, 2202L, 2203L, 2204L, 2205L, 2206L, 2210L, 4089L, 4096L, 4191L);

    private static final CatalogObject TEXT_SEARCH = CatalogObject.of(Kind.TEXT_SEARCH, 0);

    private final Session session;
    private final String searchPath;
    private final CatalogQueries catalog;
    private final Findings findings = new Findings();
    private final Set<String> users = new HashSet<>();
    private final Set<String> searched = new HashSet<>(Set.of("pg_catalog"));
    private final Set<CatalogObject> objects = new LinkedHashSet<>();
    private final Map<Long, Relation> relations = new LinkedHashMap<>();
    private final List<Routine> routines = new ArrayList<>();
    private final Set<Long> locked = new HashSet<>();
    private final Set<Long> namedByFunctions = new HashSet<>();
    private final Frontier<Text> texts = new Frontier<>();
    private final Frontier<Long> relationOids = new Frontier<>();
    private final Frontier<Long> functions = new Frontier<>();
    private final Frontier<Long> types = new Frontier<>();
    private final Set<CatalogQueries.Named> resolvedNames = new HashSet<>();
    private final List<Routine> usersRoutines = new ArrayList<>();
    private final Set<String> domainChecks = new HashSet<>();
    private String statementText = "";
    private boolean runsAsOthers;
    private boolean showsAnyType;
    private boolean mayShadowBuiltIns;

    /** {@code parsed} says that PostgreSQL has locked the relations in it, so they need not be guessed by name. */
    private record Text(String sql, boolean parsed) {}

    Dependencies(Session session, String searchPath, List<Row> roles) {
        this.session = session;
        this.searchPath = searchPath;
        this.catalog = new CatalogQueries(session);
        roles.forEach(role -> runAs(role.number(0), role.text(1)));
        search(searchPath);
        objects.add(CatalogObject.of(Kind.CASTS, 0));
    }

    void follow(Statement statement, List<Long> lockedRelations, Session.Description description) {
        List<Long> resultTypes = description.fields().stream()
                .map(field -> Integer.toUnsignedLong(field.typeOid()))
                .toList();
        if (!statement.isQuery()) {
            findings.bypass(Reason.NOT_A_QUERY, "SHOW and EXPLAIN are not cached.");
        }
        resultTypes.forEach(this::useType);
        showTypes(resultTypes);
        walk(statement, lockedRelations);
        if (showsAnyType && mayShadowBuiltIns) {
            findings.bypass(Reason.UNKNOWN_READS, "What pg_typeof() says depends on the schemas before pg_catalog.");
        }
        if (findings.bypass() == null) {
            findHiddenClock(statement, description.parameterTypes());
        }
    }

    /** Finds the objects, short of judging what only matters to caching. */
    void walk(Statement statement, List<Long> lockedRelations) {
        locked.addAll(lockedRelations);
        lockedRelations.forEach(relationOids::add);
        statementText = statement.text();
        texts.add(new Text(statementText, true));
        walk();
    }

    /** The same from texts that PostgreSQL has not parsed, and from types. */
    void walkByName(Collection<String> unparsed, List<Integer> typeOids) {
        unparsed.forEach(sql -> texts.add(new Text(sql, false)));
        typeOids.forEach(oid -> useType(Integer.toUnsignedLong(oid)));
        walk();
    }

    List<String> checksOfItsTypes() {
        return List.copyOf(catalog.domainChecks(types.found()));
    }

    private void walk() {
        do {
            texts.visit().forEach(this::read);
            catalog.relations(relationOids.visit()).forEach(this::enter);
            catalog.routines(functions.visit()).forEach(this::enter);
            catalog.typeParts(types.visit()).forEach(this::useType);
            followPolicies();
            if (isComplete()) {
                catalog.castFunctions(types.found()).forEach(functions::add);
                showTypes(showsAnyType ? types.found() : Set.of());
            }
        } while (!isComplete() && objects.size() <= MAX_OBJECTS);

        Set<Long> rowTypes = relations.values().stream().map(Relation::rowType).collect(Collectors.toSet());
        Sets.difference(types.found(), rowTypes).forEach(type -> objects.add(CatalogObject.of(Kind.TYPE, type)));
        if (!relations.keySet().containsAll(relationOids.found())) {
            // Made after the snapshot. Its absence is fingerprinted, so the check fails and the analysis is repeated.
            relationOids.found().forEach(oid -> objects.add(CatalogObject.of(Kind.RELATION, oid)));
            findings.bypass(Reason.UNKNOWN_READS, "A relation was replaced while it was being analysed.");
        }
        noteTooMany();
    }

    /** One that the walk does not lead to. */
    void add(CatalogObject object) {
        objects.add(object);
        noteTooMany();
    }

    private void noteTooMany() {
        if (objects.size() > MAX_OBJECTS) {
            findings.bypass(Reason.UNKNOWN_READS, "It depends on more than " + MAX_OBJECTS + " catalog objects.");
        }
    }

    Findings findings() {
        return findings;
    }

    List<CatalogObject> objects() {
        return objects.stream().limit(MAX_OBJECTS).toList();
    }

    /** Whether the walk came to its end, and found every relation that it was led to. */
    boolean isWhole() {
        return isComplete()
                && objects.size() <= MAX_OBJECTS
                && relations.keySet().containsAll(relationOids.found());
    }

    Collection<Relation> relations() {
        return relations.values();
    }

    List<Routine> routines() {
        return routines;
    }

    Set<TableName> tables() {
        return relations.values().stream().map(Relation::name).collect(Collectors.toSet());
    }

    /** The tables that function bodies may read. A view or a policy among them could lead to any of the others. */
    Set<TableName> readByFunctions() {
        List<Relation> read = catalog.relations(namedByFunctions);
        if (read.stream().anyMatch(relation -> relation.kind() == 'v' || relation.hasRowSecurity())) {
            throw new NotFollowedException("a function that reads through a view or a policy");
        }
        return read.stream().map(Relation::name).collect(Collectors.toSet());
    }

    /** A function may have a time zone of its own, so midnight says nothing of what runs within one. */
    private void findHiddenClock(Statement statement, List<Integer> parameterTypes) {
        Predicate<HiddenClock> inStatement = clock -> clock.isInStatement(statement.text(), parameterTypes, searchPath);
        Predicate<HiddenClock> inDefinitions = clock -> clock.isInViewsOrPolicies(this::hasPoliciesInForce);
        HiddenClock any = hiddenClock(HiddenClock.Targets.DATES_AND_TIMES);
        boolean moves = usersRoutines.stream().anyMatch(any::isIn)
                || domainChecks.stream().anyMatch(any::isInCheck)
                || (!namedByFunctions.isEmpty() && inDefinitions.test(any));
        if (!moves && inStatement.or(inDefinitions).test(any)) {
            findings.noteToday();
            moves = inStatement.or(inDefinitions).test(hiddenClock(HiddenClock.Targets.TIMES));
        }
        if (moves) {
            findings.bypass(
                    Reason.TIME_DEPENDENT,
                    "It may convert text to a time, and text such as 'now' moves with the clock. to_date and to_timestamp do not read it.");
        }
    }

    private HiddenClock hiddenClock(HiddenClock.Targets targets) {
        return new HiddenClock(session, resolvedNames, types.found(), relations.values(), usersRoutines, targets);
    }

    private boolean hasPoliciesInForce(Relation relation) {
        return relation.policiesApply() || (relation.hasRowSecurity() && runsAsOthers);
    }

    private boolean isComplete() {
        return Stream.of(texts, relationOids, functions, types).noneMatch(Frontier::hasUnvisited);
    }

    private void read(Text text) {
        Mentions mentions;
        try {
            mentions = Mentions.in(text.sql());
        } catch (RekindleException unreadable) {
            unknown("It calls a function whose body cannot be read.");
            return;
        }
        if (mentions.clock() != null) {
            findings.bypass(Reason.TIME_DEPENDENT, "It uses " + mentions.clock() + ", which moves with the clock.");
        }
        if (mentions.readsTransactionTime()) {
            findings.noteClock();
            if (!text.parsed()) {
                findings.bypass(Reason.TIME_DEPENDENT, "It calls a function that reads the clock.");
            }
        }
        if (mentions.opaque() != null) {
            findings.bypass(Reason.UNKNOWN_READS, "It uses " + mentions.opaque() + ", which is not tracked.");
        }
        if (!text.parsed() && mentions.names().contains("execute")) {
            unknown("It calls a function that runs dynamic SQL.");
        }
        if (!text.sql().equals(statementText) && Choices.mayBeIn(text.sql())) {
            findings.noteChoice();
        }
        findings.noteNames(mentions.names());
        if (mentions.asksWhoIsCalling()) {
            findings.noteAccessGuard();
        }
        resolve(mentions, text.parsed());
    }

    private void resolve(Mentions mentions, boolean parsed) {
        Set<String> path = new HashSet<>(searched);
        if (path.remove("$user")) {
            path.addAll(users);
        }
        Map<String, Long> schemas = catalog.schemas(Sets.union(path, mentions.qualifiers()));
        Sets.union(path, schemas.keySet()).forEach(name -> objects.add(new CatalogObject(Kind.SCHEMA, 0, name)));

        Set<String> resolved = new HashSet<>(mentions.operators());
        // A superuser can add to pg_catalog, but cannot take a name there that a built-in type has.
        Set<String> openInCatalog = new HashSet<>();
        Set<Long> castTargets = new HashSet<>();
        for (CatalogQueries.Named named : catalog.named(schemas.keySet(), mentions)) {
            resolved.add(named.name());
            resolvedNames.add(named);
            if (named.kind() == 'f') {
                functions.add(named.oid());
                openInCatalog.add(named.name());
            } else if (named.kind() == 't' && named.oid() >= BuiltIns.FIRST_USER_OID) {
                types.add(named.oid());
                castTargets.add(named.oid());
                openInCatalog.add(named.name());
            } else if (named.kind() == 'r' && !parsed) {
                relationOids.add(named.oid());
                namedByFunctions.add(named.oid());
            }
        }
        for (String check : catalog.domainChecks(castTargets)) {
            domainChecks.add(check);
            texts.add(new Text(check, false));
        }
        if (mentions.operators().contains("@@")) {
            objects.add(TEXT_SEARCH);
        }
        schemas.forEach((schema, oid) -> (schema.equals("pg_catalog") ? openInCatalog : resolved)
                .forEach(name -> objects.add(new CatalogObject(Kind.NAME, oid, name))));
    }

    private void enter(Relation relation) {
        if (relations.putIfAbsent(relation.oid(), relation) != null || "iIc".indexOf(relation.kind()) >= 0) {
            return;
        }
        objects.add(CatalogObject.of(Kind.RELATION, relation.oid()));
        whyUntracked(relation)
                .ifPresent(why -> findings.bypass(
                        Reason.UNTRACKED_RELATION,
                        "%s is %s, so its changes are not in the stream.".formatted(relation.name(), why)));
        relation.columnTypes().forEach(this::useType);
        relation.columnTypes().forEach(findings::noteColumnType);
        useType(relation.rowType());
        if (!relation.definition().isEmpty()) {
            texts.add(new Text(relation.definition(), locked.contains(relation.oid())));
            objects.add(CatalogObject.of(Kind.ROLE, relation.owner()));
            runsAsOthers = true;
        }
    }

    private static Optional<String> whyUntracked(Relation relation) {
        if (relation.oid() < BuiltIns.FIRST_USER_OID) {
            return Optional.of("part of the system catalog");
        }
        return switch (relation.kind()) {
            case 'f' -> Optional.of("a foreign table");
            case 'S' -> Optional.of("a sequence");
            default ->
                relation.logged() && relation.heap()
                        ? Optional.empty()
                        : Optional.of(relation.logged() ? "not stored as a heap" : "unlogged or temporary");
        };
    }

    private void followPolicies() {
        for (Relation relation : relations.values()) {
            if (hasPoliciesInForce(relation)) {
                findings.noteAccessGuard();
                // Within a function, a policy can apply that did not when the statement itself was parsed.
                boolean parsed = locked.contains(relation.oid())
                        && texts.found().stream().allMatch(Text::parsed);
                texts.add(new Text(relation.policies(), parsed));
            }
        }
    }

    private void enter(Routine routine) {
        routines.add(routine);
        if (routine.oid() < BuiltIns.FIRST_USER_OID) {
            BuiltIns.judge(routine.name(), routine.volatility(), findings);
            showsAnyType |= routine.name().equals("pg_typeof");
            if (BuiltIns.searchesText(routine.name())) {
                objects.add(TEXT_SEARCH);
            }
            return;
        }
        objects.add(CatalogObject.of(Kind.FUNCTION, routine.oid()));
        usersRoutines.add(routine);
        routine.types().stream().filter(type -> !CATALOG_TYPES.contains(type)).forEach(this::useType);
        routine.parts().stream().filter(part -> part != 0).forEach(functions::add);
        if (routine.parts().stream().anyMatch(part -> part != 0)) {
            // An aggregate may depend on the order of its input.
            findings.noteChoice();
        }
        if (!routine.body().isEmpty()) {
            findings.note(Residue.PLANS);
        }
        boolean compiled = routine.language().equals("c") || routine.language().equals("internal");
        if (routine.volatility() == 'v') {
            findings.bypass(Reason.VOLATILE_FUNCTION, routine.name() + "() is volatile.");
            findings.note(Residue.ANYTHING);
        } else if (routine.setsIdentity() || (routine.body().isEmpty() && !(compiled && routine.volatility() == 'i'))) {
            unknown("What " + routine.name() + "() reads cannot be known.");
        }
        if (routine.definer() != 0) {
            runAs(routine.definer(), routine.definerName());
            runsAsOthers = true;
        }
        search(routine.searchPath());
        Stream.of(routine.body(), routine.defaults())
                .filter(sql -> !sql.isEmpty())
                .forEach(sql -> texts.add(new Text(sql, false)));
    }

    /** A type is shown with its schema once another takes its name, so it counts as mentioned. */
    private void showTypes(Collection<Long> shown) {
        List<Long> open = shown.stream()
                .filter(type -> mayShadowBuiltIns || type >= BuiltIns.FIRST_USER_OID)
                .toList();
        catalog.typeNames(open).forEach(name -> texts.add(new Text(name, true)));
    }

    private void useType(long type) {
        if (type >= BuiltIns.FIRST_USER_OID) {
            types.add(type);
        } else if (CATALOG_TYPES.contains(type)) {
            findings.bypass(Reason.UNKNOWN_READS, "It reads a type such as regclass, whose text is in the catalog.");
        }
    }

    private void runAs(long role, String name) {
        objects.add(CatalogObject.of(Kind.ROLE, role));
        if (users.add(name)) {
            texts.revisit();
        }
    }

    /** A function that was already read may be called under this path too. */
    private void search(String searchPath) {
        List<String> schemas = PATH_ENTRY
                .matcher(searchPath)
                .results()
                .map(entry -> entry.group(1) == null
                        ? Ascii.toLowerCase(entry.group(2))
                        : entry.group(1).replace("\"\"", "\""))
                .toList();
        mayShadowBuiltIns |= schemas.indexOf("pg_catalog") > 0;
        if (searched.addAll(schemas)) {
            texts.revisit();
        }
    }

    private void unknown(String explanation) {
        findings.bypass(Reason.UNKNOWN_READS, explanation);
        findings.note(Residue.ANYTHING);
    }
}
