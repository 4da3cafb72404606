import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { createDatabase } from '../../../../test/support/servers.ts';
import { escapesFor } from '../src/driver/escapes.ts';
import { openPostgres } from '../src/index.ts';

const LOW_CHARACTERS = String.fromCodePoint(...Array.from({ length: 0x2600 }, (_, at) => at + 1));

test.each([
  ['LATIN1', 'é'],
  ['LATIN2', 'ł'],
  ['LATIN5', 'ğ'],
  ['LATIN9', '€'],
  ['WIN1251', 'ж'],
  ['WIN1252', '“'],
  ['KOI8R', 'ж'],
  ['WIN866', 'a'],
])('escaped text fits %s and reads back the same, and %s needs no escape', async (encoding, own) => {
  const database = await openPostgres(await createDatabase(), { name: 'test', connections: 1 });
  onTestFinished(database.close);
  const { write, read } = await escapesFor(encoding);
  expect(write(own)).toBe(own);

  const samples = fc.sample(fc.string({ unit: 'grapheme' }), { seed: 1, numRuns: 300 });
  const text = [LOW_CHARACTERS, '\uFFFD <U+0041> <U+FFFFFF>', ...samples].join('');
  const { rows } = await database.query('select convert_from(convert_to($1, $2), $2) as text', [write(text), encoding]);
  expect(read(rows[0].text)).toBe(text);
});
