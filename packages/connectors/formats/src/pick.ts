import { type Format, inputSource, type Layout, quote, type Source, type SubmittedInput } from '@rowmill/core';
import { csvFormat } from './csv/source.ts';
import { jsonFormat, jsonlFormat } from './json/source.ts';
import { refuser } from './problems.ts';
import { xlsxFormat } from './xlsx/source.ts';
import { xmlFormat } from './xml/source.ts';

// Old .xls workbooks go to xlsx, which says how to convert them. Browsers on Windows call CSV vnd.ms-excel.
const FILE_TYPES = [
  {
    format: csvFormat(),
    name: /\.(csv|tsv|tab|psv|txt|dat)$/,
    type: /\/(x-)?csv$|-separated-values$|^text\/plain$|\/vnd\.ms-excel$/,
  },
  { format: jsonlFormat(), name: /\.(jsonl|ndjson)$/, type: /\/(x-)?(ndjson|jsonl|json-?lines)$/ },
  { format: jsonFormat(), name: /\.json$/, type: /[/+]json$/ },
  { format: xmlFormat(), name: /\.xml$/, type: /[/+]xml$/ },
  { format: xlsxFormat(), name: /\.xls[xm]?$/, type: /\.spreadsheetml\.sheet$|\.sheet\.macroenabled\.12$/ },
];

/** Each format of this package, with its default options. */
export const FILE_FORMATS = FILE_TYPES.map(({ format }) => format);

/** By the extension, or else the content type. */
export function formatOf(input: SubmittedInput): Format<unknown, Layout> {
  const name = (input.name ?? '').toLowerCase().replace(/\.gz(ip)?$/, '');
  const type = (input.contentType ?? '').toLowerCase().replace(/;.*/s, '').trim();
  const found = FILE_TYPES.find((each) => each.name.test(name)) ?? FILE_TYPES.find((each) => each.type.test(type));
  if (found) return found.format;
  throw refuser(input)(
    `its format is not clear from its name${type && ` or its content type ${quote(type)}`}. End the name in .csv, ` +
      '.json, .jsonl, .xml or .xlsx, send a content type such as text/csv, or give the job a source with .from().',
  );
}

/** The source for a job that names none. */
export function sourceForInput(input: SubmittedInput): Source {
  return inputSource(formatOf(input), 'a file');
}
