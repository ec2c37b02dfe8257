-- One transaction to a line. Each # becomes a random digit.
INSERT INTO sales VALUES (#, #, ##)
INSERT INTO late_sales VALUES (#, 7, ##)
UPDATE sales SET product = # WHERE store = #
DELETE FROM sales WHERE store = # AND product = #
UPDATE stores SET region = CASE region WHEN 'north' THEN 'south' ELSE 'north' END WHERE id = #
UPDATE products SET price = #.## WHERE id = #
INSERT INTO products VALUES (1#, #.##) ON CONFLICT (id) DO UPDATE SET price = excluded.price
INSERT INTO late_returns VALUES (1#)
INSERT INTO returns SELECT # FROM generate_series(1, 2000)
UPDATE wages SET amount = ### WHERE store < #
UPDATE assignments SET manager = CASE WHEN # < 5 THEN 'north_manager' ELSE 'south_manager' END WHERE store = #
INSERT INTO sales VALUES (#, #, 1); UPDATE products SET price = price + 1 WHERE id = #
SAVEPOINT undone; DELETE FROM sales; ROLLBACK TO undone; INSERT INTO returns VALUES (1#)
SET LOCAL synchronous_commit = off; UPDATE products SET price = #.## WHERE id = #
