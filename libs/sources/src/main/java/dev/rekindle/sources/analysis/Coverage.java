package dev.rekindle.sources.analysis;

import static java.util.Objects.requireNonNull;

import dev.rekindle.core.footprint.CatalogObject;
import dev.rekindle.core.footprint.Footprint;
import dev.rekindle.core.footprint.TableName;
import dev.rekindle.core.footprint.TableRead;
import dev.rekindle.core.query.Cacheability;
import dev.rekindle.core.query.Cacheability.Reason;
import dev.rekindle.sources.analysis.CatalogQueries.Relation;
import dev.rekindle.sources.wire.Command;
import dev.rekindle.sources.wire.Row;
import dev.rekindle.sources.wire.Session;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * What a publication leaves out of a statement's tables. A table that lacks any rows or operations rules the statement out.
 * Columns are kept here, since only each query's footprint says whether they are read.
 *
 * @param gaps the columns that are left out
 */
public record Coverage(List<Gap> gaps) {
    static final Coverage COMPLETE = new Coverage(List.of());

    private static final String PUBLICATION = """
            select quote_ident(pubname), pubviaroot,
              concat_ws(', ', case when not pubinsert then 'INSERT' end, case when not pubupdate then 'UPDATE' end,
                case when not pubdelete then 'DELETE' end, case when not pubtruncate then 'TRUNCATE' end)
            from pg_publication where pubname = $1""";
    /** Fields that some versions lack are read as JSON. An entry in a publication of all tables can only be an exception. */
    private static final String TABLES = """
            select c.oid, c.oid::regclass, c.relnamespace, c.relispartition,
              (with recursive line(id) as (
                 select c.oid
                 union select i.inhparent from line join pg_class k on k.oid = line.id and k.relispartition
                         join pg_inherits i on i.inhrelid = k.oid and not i.inhdetachpending)
               select p.puballtables <> exists (
                 select from line join pg_class k on k.oid = line.id
                 where exists (select from pg_publication_rel where prrelid = k.oid and prpubid = p.oid offset 0)
                   or exists (select from %s s where s.pnnspid = k.relnamespace and s.pnpubid = p.oid))),
              c.relreplident = 'f' or exists (
                select from pg_index i where i.indrelid = c.oid and i.indisvalid and i.indimmediate
                  and case c.relreplident when 'd' then i.indisprimary when 'i' then i.indisreplident end),
              r.entry ->> 'prqual' is not null, a.attname, a.attgenerated = 's'
            from pg_publication p join pg_class c on c.oid = any ($2::oid[])
              left join lateral (select to_jsonb(e) from pg_publication_rel e
                                 where e.prrelid = c.oid and e.prpubid = p.oid offset 0) r(entry) on true
              left join pg_attribute a on a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped and a.attgenerated <> 'v'
                and case when r.entry ->> 'prattrs' is not null then not r.entry -> 'prattrs' @> to_jsonb(a.attnum)
                    else a.attgenerated = 's' and to_jsonb(p) ->> 'pubgencols' is distinct from 's' end
            where p.pubname = $1 order by c.oid, a.attnum""";

    /** A column whose changes are not in the stream. */
    public record Gap(TableName table, String column, String explanation) {}

    /** {@code pg_publication_namespace}, or as much where there is none. */
    public static String publishedSchemas(Session session) {
        return hasPublishedSchemas(session)
                ? "pg_publication_namespace"
                : "(select 0::oid as oid, 0::oid as pnpubid, 0::oid as pnnspid where false)";
    }

    public static String missing(String publication) {
        return "Publication \"%s\" does not exist. Create it, or take publication out of the source's definition."
                .formatted(publication);
    }

    /** Runs in the analysis's transaction, and adds the publication's part in each table to the dependencies. */
    static Coverage of(String publication, Dependencies dependencies, Session session) {
        Findings findings = dependencies.findings();
        Map<Long, Relation> tables = new HashMap<>();
        for (Relation relation : dependencies.relations()) {
            if (relation.kind() == 'm') {
                findings.bypass(
                        Reason.UNTRACKED_RELATION,
                        "%s is a materialized view, which no publication can hold. Make it a table, or take publication out of the source's definition."
                                .formatted(relation.name()));
            } else if (relation.kind() == 'r' || relation.kind() == 'p') {
                tables.put(relation.oid(), relation);
                dependencies.add(new CatalogObject(CatalogObject.Kind.PUBLISHED_TABLE, relation.oid(), publication));
            }
        }
        if (tables.isEmpty() || findings.bypass() != null) {
            return COMPLETE;
        }
        List<List<Row>> found = session.run(List.of(
                Command.of(PUBLICATION, publication),
                Command.of(TABLES.formatted(publishedSchemas(session)), publication, tables.keySet())));
        if (found.get(0).isEmpty()) {
            findings.bypass(Reason.UNTRACKED_RELATION, missing(publication));
            return COMPLETE;
        }
        Row options = found.get(0).get(0);
        List<Gap> gaps = new ArrayList<>();
        for (Row row : found.get(1)) {
            Relation table = requireNonNull(tables.get(row.number(0)));
            if (hasPublishedSchemas(session)) {
                dependencies.add(new CatalogObject(CatalogObject.Kind.PUBLISHED_SCHEMA, row.number(2), publication));
            }
            // A partitioned table has no rows of its own.
            if (table.kind() == 'r') {
                whyUntracked(options, row).ifPresent(why -> findings.bypass(Reason.UNTRACKED_RELATION, why));
                if (!row.text(7).isEmpty()) {
                    gaps.add(new Gap(table.name(), row.text(7), whyLeftOut(options.text(0), row)));
                }
            }
        }
        return new Coverage(List.copyOf(gaps));
    }

    /** Why a query with this footprint cannot be cached, if it may read a column that is left out. */
    public Optional<Cacheability.Bypass> bypassFor(Footprint footprint) {
        if (gaps.isEmpty()) {
            return Optional.empty();
        }
        Map<TableName, List<TableRead>> reads =
                footprint.reads().stream().collect(Collectors.groupingBy(TableRead::table));
        return gaps.stream()
                .filter(gap -> reads.getOrDefault(gap.table(), List.of()).stream()
                        .anyMatch(
                                read -> read.columns() == null || read.columns().contains(gap.column())))
                .findFirst()
                .map(gap -> new Cacheability.Bypass(Reason.UNTRACKED_RELATION, gap.explanation()));
    }

    private static boolean hasPublishedSchemas(Session session) {
        return session.majorVersion() >= 15;
    }

    private static Optional<String> whyUntracked(Row options, Row table) {
        String publication = options.text(0);
        String name = table.text(1);
        String why = null;
        if (!table.flag(4)) {
            why =
                    "%2$s is not in publication %1$s, so its changes are not in the stream. Run ALTER PUBLICATION %1$s ADD TABLE %2$s.";
        } else if (!options.text(2).isEmpty()) {
            why =
                    "Publication %1$s leaves out %3$s, so not all changes to %2$s are in the stream. Run ALTER PUBLICATION %1$s SET (publish = 'insert, update, delete, truncate').";
        } else if (table.flag(3) && options.flag(1)) {
            why =
                    "%2$s is a partition, which publication %1$s reports as its root and without its TRUNCATE. Run ALTER PUBLICATION %1$s SET (publish_via_partition_root = false).";
        } else if (table.flag(6)) {
            why =
                    "Publication %1$s has a row filter on %2$s, so changes to its other rows are not in the stream. Publish it without WHERE.";
        }
        String caution = table.flag(5)
                ? ""
                : " First give it a primary key or REPLICA IDENTITY FULL, or its updates and deletes will fail.";
        return Optional.ofNullable(why).map(text -> text.formatted(publication, name, options.text(2)) + caution);
    }

    private static String whyLeftOut(String publication, Row column) {
        return "It may read the column %s of %s, which publication %s leaves out. %s"
                .formatted(
                        column.text(7),
                        column.text(1),
                        publication,
                        column.flag(8)
                                ? "It is generated: read the columns that it is made from, or from PostgreSQL 18 set publish_generated_columns = stored."
                                : "Add it to the table's column list there.");
    }
}
