-- One change to a line. Each # becomes a random digit. Where => parts two statements, they take turns.
CREATE OR REPLACE VIEW dear_products AS SELECT id, price FROM products WHERE price > #
CREATE OR REPLACE FUNCTION doubled(int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT $1 * 2 + ##'
REFRESH MATERIALIZED VIEW sales_snapshot
TRUNCATE returns
TRUNCATE ONLY late_returns; INSERT INTO late_returns VALUES (1#)
ALTER TABLE stores ADD COLUMN size int DEFAULT # => ALTER TABLE stores DROP COLUMN size
ALTER TABLE wages ALTER amount TYPE numeric(8, 1) => ALTER TABLE wages ALTER amount TYPE int
ALTER TABLE sales ATTACH PARTITION old_sales FOR VALUES FROM (10) TO (20) => ALTER TABLE sales DETACH PARTITION old_sales
ALTER TABLE late_returns NO INHERIT returns => ALTER TABLE late_returns INHERIT returns
CREATE POLICY cap ON wages AS RESTRICTIVE USING (store < #) => DROP POLICY cap ON wages
ALTER TABLE wages DISABLE ROW LEVEL SECURITY => ALTER TABLE wages ENABLE ROW LEVEL SECURITY
REVOKE SELECT ON products FROM clerk => GRANT SELECT ON products TO clerk
CREATE TABLE {front}.rates AS SELECT ## AS percent => DROP TABLE {front}.rates
