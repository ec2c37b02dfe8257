-- What tools ask of the catalog, in the shapes that they use. A blank line ends each.

-- Metabase: tables
SELECT "n"."nspname" AS "schema", "c"."relname" AS "name",
  CASE "c"."relkind" WHEN 'r' THEN 'TABLE' WHEN 'v' THEN 'VIEW' ELSE NULL END AS "type", "d"."description",
  NULLIF("s"."n_live_tup", 0) < 0 IS TRUE AS "impossible"
FROM "pg_catalog"."pg_class" AS "c"
INNER JOIN "pg_catalog"."pg_namespace" AS "n" ON "c"."relnamespace" = "n"."oid"
LEFT JOIN "pg_catalog"."pg_description" AS "d"
  ON ("c"."oid" = "d"."objoid") AND ("d"."objsubid" = 0) AND ("d"."classoid" = 'pg_class'::regclass)
LEFT JOIN "pg_stat_user_tables" AS "s" ON ("n"."nspname" = "s"."schemaname") AND ("c"."relname" = "s"."relname")
WHERE ("n"."nspname" !~ '^pg_') AND c.relkind in ('r', 'v') AND ("n"."nspname" IN ('public'))
ORDER BY "type" ASC, "schema" ASC, "name" ASC

-- Metabase: privileges, under reserved words
with allowed as (
  select NULL as role, o.schemaname as schema, o.object as table,
    pg_catalog.has_table_privilege(current_user, '"' || o.schemaname || '"."' || o.object || '"', 'select') as select,
    pg_catalog.has_any_column_privilege(current_user, '"' || o.schemaname || '"."' || o.object || '"', 'update') as update
  from (select schemaname, tablename as object from pg_catalog.pg_tables
    union select schemaname, viewname from pg_catalog.pg_views
    union select schemaname, matviewname from pg_catalog.pg_matviews) o
  where o.schemaname = 'public' and pg_catalog.has_schema_privilege(current_user, o.schemaname, 'usage'))
select a.* from allowed a order by a.table

-- Metabase: fields
SELECT "c"."table_name", "c"."column_name", FORMAT('%s', "c"."udt_name"), "c"."ordinal_position" - 1 AS "position",
  "pk"."column_name" IS NOT NULL AS "pk?",
  COL_DESCRIPTION(CAST(CAST(FORMAT('%I.%I', CAST("c"."table_schema" AS TEXT), CAST("c"."table_name" AS TEXT)) AS REGCLASS) AS OID),
    "c"."ordinal_position"),
  ("column_default" LIKE '%nextval(%') OR ("is_identity" <> 'NO')
FROM "information_schema"."columns" AS "c"
LEFT JOIN (SELECT "tc"."table_schema", "tc"."table_name", "kc"."column_name"
  FROM "information_schema"."table_constraints" AS "tc"
  INNER JOIN "information_schema"."key_column_usage" AS "kc" USING ("constraint_name", "constraint_schema")
  WHERE "tc"."constraint_type" = 'PRIMARY KEY') AS "pk" USING ("table_schema", "table_name", "column_name")
WHERE c.table_schema !~ '^information_schema|pg_' AND c.table_schema = 'public'
UNION ALL
SELECT "pc"."relname", "pa"."attname", '', "pa"."attnum" - 1, FALSE, COL_DESCRIPTION("pc"."oid", "pa"."attnum"), FALSE
FROM "pg_catalog"."pg_class" AS "pc" INNER JOIN "pg_catalog"."pg_attribute" AS "pa" ON "pa"."attrelid" = "pc"."oid"
WHERE "pc"."relkind" = 'm'
ORDER BY 1, 4

-- Metabase: foreign keys, indexes, enums, and whether it may read a table
SELECT "t"."relname", "a"."attname" FROM "pg_constraint" AS "c"
INNER JOIN "pg_class" AS "t" ON "c"."conrelid" = "t"."oid" INNER JOIN "pg_attribute" AS "a" ON "c"."conrelid" = "a"."attrelid"
WHERE ("c"."contype" = 'f'::char) AND ("a"."attnum" = ANY(c.conkey))

SELECT "x"."table-name", TRIM(BOTH '"' FROM PG_CATALOG.PG_GET_INDEXDEF("x"."id", "x"."pos", FALSE)) AS "field-name"
FROM (SELECT "t"."relname" AS "table-name", "i"."indexrelid" AS "id", (INFORMATION_SCHEMA._PG_EXPANDARRAY("i"."indkey")).n AS "pos"
  FROM "pg_catalog"."pg_class" AS "t" INNER JOIN "pg_catalog"."pg_index" AS "i" ON "t"."oid" = "i"."indrelid"
  WHERE (PG_CATALOG.PG_GET_EXPR("i"."indpred", "i"."indrelid") IS NULL) AND t.relname IN ('sales', 'stores')) AS "x"
WHERE "x"."pos" = 1 ORDER BY 1, 2

SELECT nspname, typname FROM pg_type t JOIN pg_namespace n ON n.oid = t.typnamespace
WHERE t.oid IN (SELECT DISTINCT enumtypid FROM pg_enum e)

SELECT TRUE AS "_" FROM "public"."sales" WHERE 1 <> 1 LIMIT 0

show timezone;

-- Superset: catalogs and the default schema
SELECT datname FROM pg_database WHERE datistemplate = false ORDER BY 1;

select current_schema(), pg_catalog.version()

-- Grafana's editor
SELECT current_setting('server_version_num')::int/100 as version

SELECT extversion FROM pg_extension WHERE extname = 'timescaledb'

SELECT schema_name AS "name" FROM information_schema.schemata WHERE schema_name NOT IN ('pg_catalog') ORDER BY schema_name

SELECT quote_ident(column_name) AS "column", data_type AS "type" FROM information_schema.columns
WHERE CASE WHEN array_length(parse_ident('sales'), 1) = 2 THEN quote_ident(table_name) = (parse_ident('sales'))[2]
  ELSE quote_ident(table_name) = 'sales' AND quote_ident(table_schema) IN (
    SELECT CASE WHEN trim(p[n]) = '"$user"' THEN user ELSE trim(p[n]) END
    FROM generate_series(1, array_upper(string_to_array(current_setting('search_path'), ','), 1)) AS n,
      string_to_array(current_setting('search_path'), ',') p) END
ORDER BY 1
