// node-postgres: simple, unnamed and named queries, and several statements at once.
const { Client } = require('pg');

(async () => {
  const rows = process.env.ROWS;
  const client = new Client();
  await client.connect();
  const show = ({ command, rowCount, fields, rows }) =>
    console.log(JSON.stringify([command, rowCount, fields.map(f => [f.name, f.dataTypeID, f.dataTypeModifier]), rows]));
  show(await client.query(`select table_name, column_name, data_type from information_schema.columns
    where table_schema = 'public' order by 1, ordinal_position`));
  show(await client.query(`select * from sales where ${rows} and id = any($1) order by id`, [[1, 2, 3, 6]]));
  for (const from of [0, 100, 0]) {
    show(await client.query({ name: 'total', text: `select sum(amount) from sales where ${rows} and id > $1`, values: [from] }));
  }
  show(await client.query('select $1::bytea as bytes', [Buffer.from([0, 1, 255])]));
  (await client.query('select 1 as one; select name from stores order by id')).forEach(show);
  await client.query('select * from nowhere').catch(error => console.log(error.code));
  await client.end();
})();
