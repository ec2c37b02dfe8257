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
create domain numbered as text check (value::int < run('select max(card) from sales')::int);
create table tagged (tags numbered[]);
create table probed (tags probe[]);
grant select on tagged, probed to public;
create view through_a_function as select cards();
create view laundered as select cards() as card;

grant select (id, region, card) on sales to clerk;

create view every_column as select * from sales;
create view margins as
  with staged as (select * from every_column), priced as (select id, amount - cost as margin, region from staged)
  select p.margin, p.id, upper(p.region) as region from (select * from priced) p;
create view costs_per_region as select region, sum(cost) as cost, count(*) as n from sales group by region;
create view totals as select sum(amount) as amount, sum(cost) as cost from sales;
create view total_cost as select 'all' as scope, sum(cost) as cost from sales;
create view with_forecast as select id, cost, region from sales union all select 0, 5, 'planned';
create view distinct_costs as select distinct region, cost from sales;
create view costly as select id from (select id, cost from sales) s where cost > 8;
create view per_unit as select id, generate_series(1, cost) as unit from sales;
create view ruled_columns as select * from sales;

create schema archive;
create table archive.sales (id bigint, store int);
insert into archive.sales values (1, 2), (7, 1);

create materialized view sales_count as select count(*) as n from sales;

create domain birthday as date;
create table visits (
  id int, tenant text, region text, day date, born birthday, stay daterange, seen timestamptz, until timestamptz);
insert into visits (id, tenant, region) values (1, '100234', 'north');
create table postings (login text, region text, since date, ends timestamptz);
create view open_postings as select login, region from postings where ends is null or ends > now();
create view begun_postings as select login, region from postings where since <= current_date;

create table papers (id int primary key, body json);
insert into papers values (1, '{}');
create table drafts (id int primary key, pages int);
create table old_drafts () inherits (drafts);
insert into drafts values (1, 1);
insert into old_drafts values (1, 3);
