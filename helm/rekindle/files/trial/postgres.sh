# Run by PostgreSQL's image on its first start. The role is as Rekindle needs it: it may replicate, and is no superuser.
psql -qX -v ON_ERROR_STOP=1 -U postgres -d postgres <<'SQL'
\getenv password TRIAL_PASSWORD
create role rekindle login replication password :'password';
create database rekindle owner rekindle;
create database shop owner rekindle;
\connect shop rekindle
\i /trial/shop.sql
SQL
