import fc from 'fast-check';
import { expect, test } from 'vitest';
import { csv, optional, text } from '../src/index.ts';
import { decodeAll, load } from './read.ts';

const NAMES = ['id', 'name', 'city', 'Unit Price', 'größe'];
const words = fc.constantFrom(
  'Ann',
  'Bo',
  'Oslo',
  'red',
  'Lee, Cy',
  '5" nail',
  '"Open',
  'disc 12"',
  'a;b',
  'x|y',
  'é茶',
);
const cells = {
  figure: fc.constantFrom('1', '42', '3.5', '2030-03-04', '1,5'),
  word: words,
  any: fc.oneof(words, fc.constantFrom('', '7', 'two\nlines', 'say "hi"', '#1', 'a\tb')),
};
const tables = fc
  .array(fc.constantFrom('figure', 'word', 'any'), { minLength: 2, maxLength: 5 })
  .chain((kinds) => fc.array(fc.tuple(...kinds.map((kind) => cells[kind])), { minLength: 1, maxLength: 8 }))
  .filter((rows) => rows.every((row) => row.some(Boolean)));

const styles = fc.record({
  delimiter: fc.constantFrom(',', ',', ';', '\t', '|', '~|~', '||', '::'),
  quoting: fc.constantFrom('needed', 'all', 'padded', 'backslash', 'none'),
  lineEnd: fc.constantFrom('\n', '\r\n'),
  titles: fc.constantFrom(
    [],
    [],
    [['Stock']],
    [['Stock by item'], ['All shops'], []],
    [['Exported', '2030-03-04'], []],
  ),
  footer: fc.constantFrom([], [], [['End of list']], [[], ['Total', 'a', 'b', 'c', 'd', 'e'], ['By', 'ops']]),
  comments: fc.boolean(),
  join: fc.constantFrom('none', 'header', 'marked header', 'mark'),
  declares: fc.boolean(),
});

/** The file, the options that describe it, and how many of its rows are not records, blank or the header. */
function write(rows, { delimiter, quoting, lineEnd, titles, footer, comments, join }) {
  function field(value) {
    const needed = /["\n]|^#/.test(value) || [...delimiter].some((character) => value.includes(character));
    if (quoting === 'none' || !(needed || quoting === 'all')) return value;
    const quoted = `"${value.replaceAll('"', quoting === 'backslash' ? '\\"' : '""')}"`;
    return quoting === 'padded' ? ` ${quoted} ` : quoted;
  }
  const line = (row) => row.map(field).join(delimiter);
  const header = line(NAMES.slice(0, rows[0].length));
  const [first, ...rest] = rows.map(line);
  const joint = rest.length > 0 && join.endsWith('header') ? [header] : [];
  const second = [...joint, ...rest].map((text, at) => (at === 0 && join.startsWith('mark') ? `\uFEFF${text}` : text));
  const remarks = comments ? ['# exported by ops'] : [];
  const lines = [...titles.map(line), ...remarks, header, first, ...remarks, ...second, ...footer.map(line)];
  const options = {
    delimiter,
    quote: quoting === 'none' ? false : '"',
    escape: quoting === 'backslash' ? '\\' : undefined,
    comment: '#',
    skipRows: titles.length,
    skipFooterRows: footer.length,
  };
  const others = [...titles, ...footer].filter((row) => row.length > 0).length + 2 * remarks.length + joint.length;
  return { content: lines.join(lineEnd), options, others };
}

/** Without quotes a value cannot hold a separator, and one in quotes of its own cannot be told from a quoted field. */
function canWrite(rows, { delimiter, quoting }) {
  const isPlain = (value) => !/\n|^#/.test(value) && ![...delimiter].some((character) => value.includes(character));
  return quoting !== 'none' || rows.flat().every(isPlain);
}

async function readAll(options, content, limits) {
  const loading = await load(csv(options), content, { limits, chunk: 50 });
  return { records: await decodeAll(loading), passed: loading.layout.passedOver.total };
}

test('a table in any dialect is read right when that is stated, and otherwise right or not at all', async () => {
  const tally = { read: 0, refused: 0 };
  const property = fc.asyncProperty(tables, styles, fc.integer({ min: 1, max: 5 }), async (rows, style, records) => {
    fc.pre(canWrite(rows, style));
    const { content, options, others } = write(rows, style);
    const names = NAMES.slice(0, rows[0].length);
    const columns = style.declares ? Object.fromEntries(names.map((name) => [name, optional(text())])) : undefined;
    const expected = rows.map((row) =>
      Object.fromEntries(names.map((name, at) => [name, row[at] || (columns ? null : '')])),
    );

    const stated = await readAll({ ...options, columns }, content, { records });
    expect(stated.records.map(({ payload, fault }) => fault ?? payload)).toEqual(expected);
    expect(stated.passed).toBe(others);

    // A footer's row that has the table's width is a record to any reader.
    const skipFooterRows = style.footer.some((row) => row.length === names.length) ? style.footer.length : undefined;
    const guessed = await readAll({ columns, skipFooterRows }, content, { records }).catch((error) => {
      if (error.name !== 'UserError') throw error;
    });
    tally[guessed ? 'read' : 'refused']++;
    if (!guessed) return;
    const good = guessed.records.filter(({ fault }) => !fault).map(({ payload }) => payload);
    const failed = guessed.records.filter(({ fault }) => fault);
    for (const payload of good) expect(expected, content).toContainEqual(payload);
    expect(good.length + failed.length, content).toBeGreaterThanOrEqual(rows.length);
    if (style.quoting !== 'none') expect(good, content).toEqual(expected);
  });
  await fc.assert(property, { seed: 7, numRuns: Number(process.env.PROPERTY_RUNS ?? 1500) });
  expect(tally.read).toBeGreaterThan(tally.refused);
});
