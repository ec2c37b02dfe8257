create type mood as enum ('calm', 'busy');
create table stores (id int primary key, name varchar(40) not null unique, mood mood default 'calm');
create table sales (
    id serial primary key,
    store int references stores,
    region text not null check (region <> ''),
    amount numeric(10, 2),
    at timestamptz,
    tags text[]);
create index sales_at on sales (at);
comment on table sales is 'One row for each sale';
comment on column sales.amount is 'Without tax';
create view big_sales as select id, region, amount from sales where amount > 50;
create function doubled(n int) returns int language sql immutable as 'select 2 * n';
insert into stores values (1, 'Harbour', 'calm'), (2, 'Größe', 'busy');
insert into sales (store, region, amount, at, tags)
select 1 + n % 2, (array['north', 'south', 'west'])[1 + n % 3], n * 0.37,
       timestamptz '2024-03-30 12:00+00' + n * interval '37 minutes', array['a', 'b ' || n]
from generate_series(1, 300) n;
create table counters (name text primary key, n int);
grant select on stores to clerk;
create schema aside;
create table aside.parent (id int, "Twice" int generated always as (2 * id) stored, "odd name" text);
create table aside.child () inherits (aside.parent);
insert into aside.parent (id) values (1);
insert into aside.child (id) values (2);
create table aside.parted (id int) partition by list (id);
create table aside.part partition of aside.parted default;
insert into aside.parted values (3);
