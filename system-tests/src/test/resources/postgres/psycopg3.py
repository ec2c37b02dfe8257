"""psycopg 3: server-side binding, automatic preparing, binary results, pipelines, cursors and COPY."""
import datetime, decimal, os, uuid
import psycopg

rows = os.environ["ROWS"]
total = f"select region, sum(amount) from sales where {rows} and id > %s group by 1 order by 1"
with psycopg.connect() as connection:
    for _ in range(8):
        print(connection.execute(total, [10]).fetchall())
    print(connection.execute(f"select * from sales where {rows} order by id limit 3", binary=True).fetchall())
    values = [True, -5, 2**40, 1.5, decimal.Decimal("-12.0340"), "größe", b"\x00\xff", uuid.UUID(int=7), [1, None, 3],
              datetime.date(2024, 2, 29), datetime.timedelta(days=1, seconds=5), datetime.time(1, 2, 3, 400),
              datetime.datetime(2024, 3, 31, 1, 30, tzinfo=datetime.timezone.utc), None]
    for value in values:
        for binary in (False, True):
            print(connection.execute("select %b", [value], binary=binary).fetchall())
    with connection.pipeline():
        cursors = [connection.execute(total, [n]) for n in range(5)]
    print([cursor.fetchall() for cursor in cursors])
    with connection.cursor("named") as cursor:
        cursor.execute(f"select id, amount from sales where {rows} and id < %s order by id", [40])
        print(cursor.fetchmany(3), cursor.fetchall())
    with connection.cursor().copy(f"copy (select id, tags from sales where {rows} order by id limit 3) to stdout") as copy:
        print(list(copy.rows()))
    try:
        with connection.transaction():
            connection.execute("select nothing from stores")
    except psycopg.errors.UndefinedColumn as error:
        print(error.diag.message_primary)
    print(connection.execute("select count(*) from stores").fetchone(), connection.info.transaction_status)
    print(psycopg.types.TypeInfo.fetch(connection, "mood").name)
