\set ON_ERROR_STOP on
\getenv rows ROWS
\d
\dt
\dv
\di
\dn
\df
\dT
\d sales
\d+ sales
\d stores
\d+ big_sales
\du
\l
select region, sum(amount) from sales where :rows group by 1 order by 1;
select id, amount, tags from sales where :rows order by id limit 2 \gdesc
\set FETCH_COUNT 7
select id, at, tags from sales where :rows order by id limit 20;
\unset FETCH_COUNT
\copy (select id, tags from sales where id < 9 and id % 3 = 0 order by id) to stdout with csv header
