// csv-parse, the step, and an INSERT for each thousand rows, in one transaction. It survives no crash.
import { createConnection } from 'mysql2/promise';
import { csvColumns } from './readers.js';
import { applyStep } from './writing.js';

export default async function start({ databaseUrl, shape }) {
  const connection = await createConnection(databaseUrl);
  async function run(file) {
    await connection.beginTransaction();
    for await (const rows of csvColumns(file)) {
      await connection.query('insert into target values ?', [applyStep(rows, shape).map(Object.values)]);
    }
    await connection.commit();
  }
  return { run, stop: () => connection.end() };
}
