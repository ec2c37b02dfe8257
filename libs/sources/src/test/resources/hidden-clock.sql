create role tenant;
grant tenant to app;
set role app;
create domain day as date;
create domain short as varchar(3);
create type dated as (d date);
create type plain as (n int);
create table t (n int, note text, code varchar(9), notes text[], doc jsonb, on_day date, at timestamp, tz timestamptz,
  clock time, span interval, days date[], date date);
create view parsed as select note::date as d from t;
create view stamped as select note::timestamp as at from t;
create function through_view() returns bigint stable language sql set timezone = 'Asia/Tokyo' as
  'select count(d) from public.parsed';
create view rounded as select at::date as d, n::text as s from t;
create view pieced as select (n || '-01-01')::date as d from t;
create view filled as select d from t, jsonb_to_record(doc) r(d date);
create schema private;
create table private.t (at timestamp);
create view public.shown as select at::date as d from private.t;
create table by_text (note text);
create table by_setting (on_day date);
alter table by_text enable row level security;
alter table by_setting enable row level security;
create policy p on by_text using (note::date > '2020-01-01');
create policy p on by_setting using (on_day > current_setting('app.since')::date);
create policy q on by_setting using (on_day::timestamp > nullif(current_setting('app.since', true), '')::date);
grant select on all tables in schema public to tenant;
create function casting(text) returns date stable language sql as 'select $1::date';
create function reading() returns date stable language sql as 'select max(note::date) from public.t';
create function rounding(timestamp) returns bigint stable language sql as
  'select count(*) from public.t where at::date = $1::date';
create function returned() returns date stable language plpgsql as 'begin return (select max(note) from public.t); end';
create function assigned(s text) returns bool stable language plpgsql as
  'declare d date; begin d := s; return d is null; end';
create function selected(out n int, out d date) stable language plpgsql as
  'begin select t.n, note into n, d from public.t; end';
create function latest() returns date stable language plpgsql as
  'declare d date; begin select max(on_day) into d from public.t; return d; end';
create function listed(since date, kind text) returns table (date date, label text) stable language plpgsql as
  'begin return query select on_day, note from public.t where on_day > since and note = kind; end';
reset role;
alter database shop set app.default_day = 'today';
