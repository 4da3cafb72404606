import { join } from 'node:path';
import yauzl from 'yauzl';

/** Throws unless the first sheet of `out.xlsx` ends with the last row. */
export async function checkWorkbook({ cwd, rows }) {
  const zip = await yauzl.openPromise(join(cwd, 'out.xlsx'));
  let end = '';
  for await (const entry of zip.eachEntry()) {
    if (entry.fileName !== 'xl/worksheets/sheet1.xml') continue;
    for await (const chunk of await zip.openReadStreamPromise(entry)) end = (end + chunk).slice(-50_000);
  }
  const [, last] = [...end.matchAll(/<row r="(\d+)"/g)].at(-1) ?? [];
  if (Number(last) !== rows + 1) throw new Error(`Wrong result: the sheet ends at row ${last}, not ${rows + 1}.`);
}
