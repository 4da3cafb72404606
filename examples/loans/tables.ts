import type { Db } from 'rowmill';

/** Gives the example something to work on, in Postgres or MySQL. A real job finds its tables there. */
export async function createTables(db: Db) {
  await db.query(`create table if not exists loan_app (
    loan_id integer primary key, loan_type text, amount numeric(12, 2), process_flag char(1) not null default 'N'
  )`);
  await db.query('create table if not exists loan_details (loan_id integer, loan_type text, amount numeric(12, 2))');
  if ((await db.query('select 1 from loan_app limit 1')).rowCount > 0) return;
  await db.query(`insert into loan_app (loan_id, loan_type, amount)
    values (1, 'HOME', 250000), (2, 'AUTO', 18500.50), (3, 'YACHT', 900000), (4, 'HOLIDAY', 3200)`);
}
