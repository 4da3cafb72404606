import { looseName, nameMatcher, suggestNearest } from '@rowmill/core';
import type { Columns } from '../columns/declare.ts';
import type { BoundColumn, Cells, ColumnChoices, Table } from './layout.ts';

/** The columns that a source looks for in a file. */
export interface Wanted {
  names: string[];
  /** How many of the wanted columns a row names. */
  count(cells: Cells): number;
  /** For `import`, which reads every named column but for these choices. */
  choices?: ColumnChoices;
  /** Finds the wanted columns in a table. `refuse` makes the error if a needed column is missing. */
  bind(table: Table, refuse: (problem: string) => Error): BoundColumn[];
}

/** A longer cell is not a column name, and is costly to compare. */
const LONGEST_NAME = 2000;

export function nameCounter(names: readonly string[]): Wanted['count'] {
  const match = nameMatcher(names);
  return (cells) => new Set(cells.flatMap((cell) => (cell && cell.length <= LONGEST_NAME ? match(cell) : []))).size;
}

export function declaredColumns(columns: Columns): Wanted {
  const names = Object.keys(columns);
  const claimants = nameMatcher(names);
  return {
    names,
    count: nameCounter(names),
    bind({ names: header }, refuse) {
      const find = nameFinder(header, refuse);
      // `Price %` does not stand in for a missing `Price` if it is declared itself.
      const isOwn = (name: string, written: string) =>
        looseName(name) === looseName(written) || claimants(written).every((at) => names[at] === name);
      return Object.entries(columns).map(([name, column]) => {
        const at = find(name);
        if (at !== undefined && isOwn(name, header[at] as string)) return { name, at, ...column };
        throw refuse(`there is no column "${name}".${suggestOther(name, header, names)}`);
      });
    },
  };
}

/** Suggests the nearest of `known`, preferring those that are not `spokenFor`. */
export function suggestOther(name: string, known: readonly string[], spokenFor: readonly string[]): string {
  const taken = new Set(spokenFor.map(looseName));
  const free = known.filter((other) => !taken.has(looseName(other)));
  return suggestNearest(
    name.slice(0, 200),
    (free.length > 0 ? free : known).map((other) => other.slice(0, 200)),
  );
}

/** Finds a name's place in `known`, if just one fits it best. */
export function nameFinder(known: readonly string[], refuse: (problem: string) => Error) {
  const match = nameMatcher(known);
  return (name: string): number | undefined => {
    const [first, other] = match(name);
    if (other === undefined) return first;
    throw refuse(`"${name}" could be the column "${known[first ?? 0]}" or "${known[other]}". Spell it as one of them.`);
  };
}
