"""psqlODBC, with plain results and with its cursor mode."""
import os
import pyodbc

env = os.environ
rows = env["ROWS"]
for options in ("", "UseDeclareFetch=1;Fetch=20;"):
    connection = pyodbc.connect(
        f"Driver=PostgreSQL Unicode;Server={env['PGHOST']};Port={env['PGPORT']};Database={env['PGDATABASE']};"
        f"Uid={env['PGUSER']};Pwd={env['PGPASSWORD']};{options}")
    cursor = connection.cursor()
    print([tuple(row) for row in cursor.tables(schema="public")])
    print([tuple(row) for row in cursor.columns(table="sales")])
    print([tuple(row) for row in cursor.primaryKeys("sales")], [tuple(row) for row in cursor.foreignKeys("stores")])
    print([tuple(row) for row in cursor.statistics("sales")])
    cursor.execute(f"select id, amount, at from sales where {rows} and id < ? order by id", 200)
    print(cursor.description, cursor.fetchall())
    if not options:
        print(cursor.execute(f"select sum(amount) from sales where {rows} and region <> ?", "west").fetchall())
    connection.commit()
    connection.close()
