import { type Decoder, JobError, type Layout, valuesDecoder } from '@rowmill/core';
import { type SqlRowsLayout, sqlRowsDecoder } from '@rowmill/sql';
import { type CsvLayout, csvDecoder } from './csv/decoder.ts';
import { jsonDecoder } from './json/decoder.ts';
import { type XlsxLayout, xlsxDecoder } from './xlsx/decoder.ts';

/** The reader of slices that were loaded under `layout`. Making one compiles code, so keep it for the run. */
export function decoderFor(layout: Layout): Decoder {
  switch (layout.format) {
    case 'csv':
      return csvDecoder(layout as CsvLayout);
    case 'xlsx':
      return xlsxDecoder(layout as XlsxLayout);
    case 'json':
    case 'jsonl':
      return jsonDecoder(layout.format);
    case 'sql-rows':
      return sqlRowsDecoder(layout as SqlRowsLayout);
    case 'records':
      return valuesDecoder;
    default:
      throw new JobError(`This version of Rowmill cannot read the format "${layout.format}". Upgrade this process.`);
  }
}
