import { describe, expect, test } from 'vitest';
import { createFolder, runCommand } from '../support/command.ts';
import { createLedger } from '../support/ledgers.ts';
import { KINDS, otherDatabase } from './support.ts';

describe.for(KINDS)('on %s', (kind) => {
  test('sql and import use DATABASE_URL, and a file goes in again only once its table is empty', async () => {
    const other = await otherDatabase(kind);
    const cwd = createFolder({
      'schema.sql':
        'create table t (id integer primary key, day date, amount decimal(10, 2) not null);\ndelete from t;\n',
      'in.csv': 'ID;Day;Amount\n1;24.12.2030;1.234,50\n2;25.12.2030;x\n',
    });
    // MySQL cannot hold the ledger, so there it is embedded.
    const env = {
      DATABASE_URL: other.url,
      ...(kind === 'postgres' && { ROWMILL_LEDGER_URL: await createLedger('postgres') }),
    };
    const rowmill = (...args) => runCommand(args, { cwd, env });
    const importing = () => rowmill('import', 'in.csv', '--into', 't', '--max-failed-records', '1');

    expect((await rowmill('sql', '-f', 'schema.sql')).stdout).toBe('Done.\n');
    expect((await importing()).stdout).toMatch(/completed with failures/);
    expect(JSON.parse((await rowmill('sql', 'select * from t', '--json')).stdout)).toEqual([
      { id: 1, day: '2030-12-24', amount: '1234.50' },
    ]);
    expect((await importing()).stderr).toMatch(/--force/);

    await other.rows('delete from t');
    await other.rows('drop table rowmill_receipts');
    expect((await importing()).stdout).toMatch(/completed with failures/);
    expect(await other.numbers('select id from t')).toEqual([1]);
  });
});

test('serve does not put the ledger of a MySQL into a folder by default', async () => {
  const { stderr } = await runCommand(['serve', '--roles', 'api'], {
    cwd: createFolder(),
    env: { DATABASE_URL: 'mysql://me@127.0.0.1:1/shop' },
  });
  expect(stderr).toMatch(/Set ROWMILL_LEDGER_URL to a Postgres, or set\sROWMILL_DIR/);
});
