import { expect, onTestFinished, test } from 'vitest';
import { openPostgres } from '../../packages/connectors/postgres/src/index.ts';
import { endLostTransaction } from '../../packages/ledger/src/index.ts';
import { createDatabase } from '../support/servers.ts';

test('a copy that gives up a lease does not end the transaction that has it in the original', async () => {
  const open = async () => openPostgres(await createDatabase(), { name: 'copies', connections: 1 });
  const [original, copy] = [await open(), await open()];
  const tx = await original.begin(`set local application_name = 'a copied lease'`);
  onTestFinished(() => tx.rollback().then(() => Promise.all([original.close(), copy.close()])));
  await endLostTransaction(copy, { lease: 'a copied lease' });
  expect((await tx.query('select 1 as alive')).rows).toEqual([{ alive: 1 }]);
});
