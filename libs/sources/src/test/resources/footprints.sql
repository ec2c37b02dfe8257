create extension citext;
create role tenant;
grant tenant to app;
set role app;
create type mood as enum ('sad', 'glad');
create table regions (id int primary key, name text);
create table stores (id int primary key, region_id int, name varchar(20), code char(3), email citext, mood mood,
  label text collate "und-x-icu", open boolean);
create table sales (id int primary key, store_id int, sold_on date, at timestamptz, amount numeric, weight float8,
  note text);
insert into regions values (1, 'north'), (2, 'south');
insert into stores (id, region_id, name) values (1, 1, 'Oslo'), (2, 2, 'Rome'), (3, 1, 'Riga');
create view named as select id, name as title, mood from stores where name like 'R%' and mood in ('sad', 'glad');
create table events (day date, n int) partition by range (day);
create table events_all partition of events default;
create function store() returns int stable language sql as $$select current_setting('app.store')::int$$;
create function total() returns numeric stable language sql as $$select sum(amount) from public.sales$$;
create function today() returns date stable language sql as $$select current_date$$;
create table notes (store_id int, author text, body text);
alter table notes enable row level security;
create policy own on notes using (store_id = (select store()));
create policy mine on notes as restrictive to tenant using (author = current_user);
create view all_notes as select body from notes;
grant select on notes, all_notes to tenant;
