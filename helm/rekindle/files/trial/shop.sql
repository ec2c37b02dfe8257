-- A sample shop: a million sales over the last two years.
create table stores (id int primary key, name text not null, region text not null);
create table products (id int primary key, name text not null, category text not null, price numeric(8, 2) not null);
create table sales (
  id bigint generated always as identity,
  sold_on date not null default current_date,
  store_id int not null,
  product_id int not null,
  amount numeric(12, 2) not null
);

insert into stores
select n, 'Store ' || n, (array['north', 'south', 'east', 'west'])[1 + n % 4] from generate_series(1, 40) n;

insert into products
select n, 'Product ' || n, (array['books', 'garden', 'kitchen', 'music', 'toys'])[1 + n % 5], 2.50 + n * 37 % 90
from generate_series(1, 500) n;

insert into sales (sold_on, store_id, product_id, amount)
select current_date - 729 + n / 1370, 1 + abs(hashint4(n)) % 40, p.id, p.price * (1 + n % 3)
from generate_series(1, 1000000) n join products p on p.id = 1 + n * 7 % 500;

alter table sales add primary key (id);
vacuum analyze stores, products, sales;
