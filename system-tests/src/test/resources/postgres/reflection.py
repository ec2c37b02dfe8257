"""SQLAlchemy over psycopg2, browsing and then charting as Superset does."""
import os
import sqlalchemy

rows = os.environ["ROWS"]
engine = sqlalchemy.create_engine("postgresql+psycopg2://", poolclass=sqlalchemy.pool.NullPool)
inspector = sqlalchemy.inspect(engine)
print(inspector.get_schema_names(), sorted(inspector.get_table_names("public")), inspector.get_view_names("public"))
print(inspector.get_foreign_table_names("public"), inspector.get_view_definition("big_sales"), inspector.get_enums())
for table in ("sales", "stores"):
    for read in (inspector.get_columns, inspector.get_pk_constraint, inspector.get_foreign_keys, inspector.get_indexes,
                 inspector.get_unique_constraints, inspector.get_check_constraints, inspector.get_table_comment):
        print(read(table))
metadata = sqlalchemy.MetaData()
metadata.reflect(engine, views=True)
print(sorted(metadata.tables))

for viewer in range(2):
    connection = engine.raw_connection()
    cursor = connection.cursor()
    cursor.execute('set search_path = "public"')
    cursor.execute("SELECT pg_backend_pid()")
    assert cursor.fetchone()[0] > 0
    cursor.execute(f"""-- dashboard 7
        SELECT DATE_TRUNC('day', at) AS at, region AS region, sum(amount) AS "SUM(amount)"
        FROM public.sales
        WHERE {rows} AND at >= TO_TIMESTAMP('2024-04-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.US')
        GROUP BY DATE_TRUNC('day', at), region ORDER BY 1, 2
        LIMIT 10000
        -- query hash {viewer}""")
    print(cursor.description, cursor.fetchall())
    connection.commit()
    connection.close()
