package dev.rekindle.bench;

import dev.rekindle.testkit.Postgres;
import java.util.Locale;

/** A star of orders, and a dashboard's three sizes of result from it. */
final class Star {
    static final int CUSTOMERS = 100_000;

    private Star() {}

    enum Size {
        SMALL(1, "", ""),
        MEDIUM(100, "s.city, ", "s.city"),
        LARGE(10_000, "s.city, o.day, ", "s.city, o.day");

        final int rows;
        final String sql;

        Size(int rows, String keys, String grouping) {
            this.rows = rows;
            sql = """
                    select %ssum(o.price) as takings, sum(o.items) as items, count(*) as visits
                    from orders o join shops s on s.id = o.shop
                    where s.open and o.day >= '2026-01-01' and o.day < '2026-04-11'%s""".formatted(keys, grouping.isEmpty() ? "" : "\ngroup by %1$s order by %1$s".formatted(grouping));
        }

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static Postgres start() {
        Postgres postgres = Postgres.start("fsync = on");
        postgres.execute("""
                create table shops (id int primary key, city text not null, open boolean not null);
                insert into shops select n, 'Town number ' || n, true from generate_series(0, 99) n;
                create table orders (
                  id int primary key, day date not null, shop int not null, customer int not null, items int not null,
                  price numeric(10, 2) not null);
                insert into orders select n, date '2026-01-01' + n / 100 %% 200, n %% 100, n %% %d, 1 + n %% 7,
                  n::int8 * 104729 %% 99991 / 100.0
                from generate_series(0, 299999) n;
                create index on orders (customer);
                create table visits (at timestamptz not null);
                analyze""".formatted(CUSTOMERS));
        return postgres;
    }

    /** A quick query with a result of its own for each customer. */
    static String ofCustomer(Object customer) {
        return "select count(*) as visits, sum(price) as takings from orders where customer = " + customer;
    }
}
