import { looseName } from '@rowmill/core';
import type { Refuse } from '../problems.ts';
import { type Cells, extent } from './layout.ts';
import { couldBeName, isFigure } from './names.ts';

/** Says whether a row is the header again. `marked` says that it starts with a byte order mark, as a file does. */
export type IsRepeat = (cells: Cells, line: number, marked?: boolean) => boolean;

/** Finds where files were joined. A header with other columns fails the load: its rows would load under wrong names. */
export function repeatFinder(header: Cells, refuse: Refuse): IsRepeat {
  const spelled = header.slice(0, extent(header)).map(looseName);
  const names = new Set(header.filter(couldBeName).map(looseName));
  return (cells, line, marked) => {
    const own = cells.slice(0, extent(cells)).map(looseName);
    if (own.length === spelled.length && own.every((name, at) => name === spelled[at])) {
      // In a single column the name may be a value. The table's reader fails that record.
      return names.size > 0 && (spelled.length > 1 || marked === true);
    }
    const shared = new Set(own.filter((name) => names.has(name))).size;
    if (shared < 2 || shared * 2 <= names.size) return false;
    // Under `from,to,km`, the row `To,From,12` is a record.
    if (cells.some(isFigure) && !cells.some((cell) => header.includes(cell) && couldBeName(cell))) return false;
    throw refuse(
      'this row is a second header, and its columns differ from those of the first. Split the file here, and submit ' +
        'each part. If it is a record, give the names with the option header, and pass over the first with skipRows.',
      line,
    );
  };
}
