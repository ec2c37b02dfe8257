CREATE TABLE stores (id int PRIMARY KEY, region text NOT NULL);
INSERT INTO stores SELECT n, CASE WHEN n % 2 = 0 THEN 'north' ELSE 'south' END FROM generate_series(0, 9) n;

CREATE TABLE products (id int PRIMARY KEY, price numeric(8, 2) NOT NULL);
INSERT INTO products SELECT n, n * 1.25 FROM generate_series(0, 9) n;
CREATE VIEW dear_products AS SELECT id, price FROM products WHERE price > 5;

-- Partitioned and keyless, as fact tables often are.
CREATE TABLE sales (store int, product int, units int) PARTITION BY RANGE (product);
CREATE TABLE early_sales PARTITION OF sales FOR VALUES FROM (0) TO (5);
CREATE TABLE late_sales PARTITION OF sales FOR VALUES FROM (5) TO (10);
CREATE TABLE old_sales AS SELECT 1 AS store, 10 AS product, 99 AS units;
INSERT INTO sales SELECT n % 10, n % 7, n FROM generate_series(1, 50) n;
CREATE VIEW regional_sales AS SELECT region, sum(units) AS units FROM sales JOIN stores ON id = store GROUP BY region;
CREATE MATERIALIZED VIEW sales_snapshot AS SELECT sum(units) AS units FROM sales;

CREATE TABLE returns (units int);
CREATE TABLE late_returns () INHERITS (returns);

-- A manager sees the stores that another table assigns, and a clerk the store that a setting names.
CREATE TABLE assignments (manager name, store int);
INSERT INTO assignments SELECT region || '_manager', id FROM stores;
CREATE TABLE wages (store int, amount int);
INSERT INTO wages SELECT id, 100 + id FROM stores;
ALTER TABLE wages ENABLE ROW LEVEL SECURITY;
CREATE POLICY managers ON wages TO north_manager, south_manager
    USING (store IN (SELECT store FROM assignments WHERE manager = current_user));
CREATE POLICY clerks ON wages TO clerk USING (store = current_setting('app.store')::int);
GRANT SELECT ON wages, assignments, products TO north_manager, south_manager, clerk;

CREATE TABLE rates (percent int);
INSERT INTO rates VALUES (20);
CREATE TABLE levels AS SELECT 3 AS level;
CREATE FUNCTION doubled(int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT $1 * 2';
