-- Whatever the viewer must not see holds the word "secret".
create table stores (id int primary key, name text);
insert into stores values (1, 'Harbour'), (2, 'Hill');

create table sales (id bigint primary key, store int, region text, amount numeric, cost numeric, card text, note int, label text);
insert into sales values (1, 1, 'north', 10, 7, 'secret-1111', 1, '1'), (2, 2, 'north', 20, 9, 'secret-2222', 2, '2');
insert into sales select 5000000000 + n, 1, 'south', 0, 1, 'secret', 3, 'secret' from generate_series(1, 3000) n;
create index on sales (label);
analyze;

create table entitlements (login text, region text);
insert into entitlements values ('viewer', 'north'), ('other', 'south');
create table events (region text, year int, what text) partition by list (year);
create table events_2026 partition of events for values in (2026) partition by list (region);
create table events_2026_rest partition of events_2026 default;
insert into events values ('north', 2026, 'opened'), ('south', 2026, 'secret');

create table logs (line text);
create table logs_south () inherits (logs);
insert into logs values ('started');
insert into logs_south values ('secret');

create table codes (code text);
insert into codes values ('secret');

create view all_sales as select id, region, card, label from sales;
create view sales_per_store as select t.name, count(*) from all_sales a join sales s using (id) join stores t on t.id = s.store group by t.id;
create view sales_costs as select id, cost from sales;
create view first_region with (security_barrier) as select id, label from sales where id = 1;
create view store_names as select id, name from stores;
create view column_statistics as select most_common_vals::text from pg_stats;
create materialized view sales_copy as select card from sales;
create view over_the_copy as table sales_copy;

create function total_sales() returns numeric stable language sql as 'select sum(amount) from sales';
create function cards() returns setof text stable language plpgsql as 'begin return query select card from all_sales; end';
create function copied_cards() returns setof text stable language sql as 'table sales_copy';
create function run(sql text) returns text stable language plpgsql as 'declare r text; begin execute sql into r; return r; end';
create function become(who text) returns text language plpgsql as 'begin set role app; return who; end';
create function doubled(n numeric) returns numeric language sql as 'select n * 2';
create function peek(stores) returns text stable language sql as 'select max(card) from sales';
create function shout(t text) returns bool stable cost 0.0001 language plpgsql as 'begin if t !~ ''^[0-9]'' then raise ''%'', t; end if; return true; end';
create function spy(int, text) returns text stable language sql as 'select max(card) from sales';
create operator ### (leftarg = int, rightarg = text, function = spy);
create domain probe as text check (value <> (total_sales())::text);
create view through_a_function as select cards();
create view laundered as select cards() as card;

grant select (id, region, card) on sales to clerk;
