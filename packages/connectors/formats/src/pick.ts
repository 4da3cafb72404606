import { quote, type Source, type SubmittedInput } from '@rowmill/core';
import { csv } from './csv/source.ts';
import { json, jsonl } from './json/source.ts';
import { refuser } from './problems.ts';
import { xlsx } from './xlsx/source.ts';
import { xml } from './xml/source.ts';

// Old .xls workbooks go to xlsx(), which says how to convert them. Browsers on Windows call CSV vnd.ms-excel.
const FORMATS = {
  csv: {
    source: csv,
    name: /\.(csv|tsv|tab|psv|txt|dat)$/,
    type: /\/(x-)?csv$|-separated-values$|^text\/plain$|\/vnd\.ms-excel$/,
  },
  jsonl: { source: jsonl, name: /\.(jsonl|ndjson)$/, type: /\/(x-)?(ndjson|jsonl|json-?lines)$/ },
  json: { source: json, name: /\.json$/, type: /[/+]json$/ },
  xml: { source: xml, name: /\.xml$/, type: /[/+]xml$/ },
  xlsx: { source: xlsx, name: /\.xls[xm]?$/, type: /\.spreadsheetml\.sheet$|\.sheet\.macroenabled\.12$/ },
};

type Format = keyof typeof FORMATS;

/** By the extension, or else the content type. */
export function formatOf(input: SubmittedInput): Format {
  const name = (input.name ?? '').toLowerCase().replace(/\.gz(ip)?$/, '');
  const type = (input.contentType ?? '').toLowerCase().replace(/;.*/s, '').trim();
  const formats = Object.keys(FORMATS) as Format[];
  const format =
    formats.find((key) => FORMATS[key].name.test(name)) ?? formats.find((key) => FORMATS[key].type.test(type));
  if (format) return format;
  throw refuser(input)(
    `its format is not clear from its name${type && ` or its content type ${quote(type)}`}. End the name in .csv, ` +
      '.json, .jsonl, .xml or .xlsx, send a content type such as text/csv, or give the job a source with .from().',
  );
}

/** The source for a job that names none. */
export function sourceForInput(input: SubmittedInput): Source {
  const source: () => Source = FORMATS[formatOf(input)].source;
  return source();
}
