// Cube's REST API on loopback. Its npm packages lack the native part, which only its SQL API and templates need.
require('@cubejs-backend/api-gateway').ApiGateway.prototype.createSQLServerInstance = () => undefined;
require('@cubejs-backend/native').NativeInstance.prototype.newJinjaEngine = () => undefined;
const express = require('express');
const PostgresDriver = require('@cubejs-backend/postgres-driver');
const { CubejsServerCore } = require('@cubejs-backend/server-core');

const model = `
cube('shops', {
  sql_table: 'shops',
  refresh_key: { every: '1 day' },
  segments: { open: { sql: 'open' } },
  dimensions: { id: { sql: 'id', type: 'number', primary_key: true }, city: { sql: 'city', type: 'string' } },
});
cube('orders', {
  sql_table: 'orders',
  refresh_key: { every: '1 day' },
  joins: { shops: { sql: \`\${CUBE}.shop = \${shops}.id\`, relationship: 'many_to_one' } },
  segments: { period: { sql: "day >= '2026-01-01' and day < '2026-04-11'" } },
  dimensions: { id: { sql: 'id', type: 'number', primary_key: true }, day: { sql: 'day', type: 'string' } },
  measures: { takings: { sql: 'price', type: 'sum' }, items: { sql: 'items', type: 'sum' }, visits: { type: 'count' } },
});`;

const source = new URL(process.env.SOURCE);
const cube = new CubejsServerCore({
  dbType: 'postgres',
  driverFactory: () => new PostgresDriver({
    host: source.hostname, port: source.port, database: 'shop', user: source.username, password: source.password,
  }),
  repositoryFactory: () => ({
    localPath: () => __dirname,
    dataSchemaFiles: async () => [{ fileName: 'star.js', content: model }],
  }),
});
const app = express();
cube.initApp(app).then(() => app.listen(%d, '127.0.0.1'));
