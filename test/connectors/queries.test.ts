import fc from 'fast-check';
import { job, sql } from 'rowmill';
import { describe, expect, test } from 'vitest';
import { errorsOf } from '../engine/support.ts';
import { startRowmill } from '../support/rowmill.ts';

describe.each(['embedded', 'postgres'])('on %s', (backend) => {
  async function reading(query, options?) {
    const seen = [];
    const reader = job('j', { maxFailedRecords: -1 })
      .from(sql(query, options))
      .step('see', (s) => s.tap(({ index, payload, input }) => Object.assign(seen, { [index - 1]: [payload, input] })));
    return { seen, rowmill: await startRowmill(backend, [reader]) };
  }

  test('a source gives the values that db.query gives, whatever the type or the text', async () => {
    const query = `select *, array[note, null] as notes, to_jsonb(note) as doc, convert_to(note, 'utf8') as bytes,
      row(note, n)::pair as pair, n % 2 = 0 as even, n / 3.0::float8 as third, n + 9007199254740993 as big,
      array[[n, null]] as grid, 'sad'::mood as mood, array['sad'::mood] as moods, n::positive as positive,
      timestamptz '2030-04-03 12:00:00.123456+02' as at, '{"n": 9007199254740993}'::json as exact, note as source, note as text
      from t where n >= $1 order by n desc`;
    const { rowmill, seen } = await reading(`${query} -- a remark\n;`, { values: [1] });
    await rowmill.exec(`create type mood as enum ('sad'); create type pair as (a text, b int);
      create domain positive as int; create table t (note text, n int)`);
    const unit = fc.constantFrom('a', ' ', '\\', '\n', '"', '""', ',', '(', ')', 'é', '🍵', 'NULL');
    const notes = fc.sample(fc.option(fc.string({ unit })), { seed: 1, numRuns: 300 });
    await rowmill.sql('insert into t select * from unnest($1::text[]) with ordinality', [['', ...notes]]);

    expect(await rowmill.run('j')).toMatchObject({ successfulRecords: 301 });
    expect(seen).toEqual((await rowmill.sql(query, [1])).map((row) => [row, row]));
  });

  test('a query may end in a semicolon and a remark', async () => {
    const { rowmill, seen } = await reading("select ';' as mark; -- don't");
    await rowmill.run('j');
    expect(seen).toEqual([[{ mark: ';' }, { mark: ';' }]]);
  });

  test('a row that a record cannot hold fails alone', async () => {
    const { rowmill, seen } = await reading(`values (null::json), ('{"__proto__": 1}'), ('"\\ud83c"')`);
    const report = await rowmill.run('j');
    expect(await errorsOf(rowmill, report)).toEqual([2, 3].map((index) => [index, 'source', 'UNSUPPORTED_VALUE']));
    expect(seen).toEqual([[{ column1: null }, { column1: null }]]);
  });
});
