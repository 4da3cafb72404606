import type { CellRows, Destination, RowCells } from '@rowmill/core';
import { fieldsOf, JobError, RecordError, type Table, type TableColumn } from '@rowmill/core';
import { toCell } from './cell.ts';
import { columnFor } from './columns.ts';

/** Payloads, turned into cells for one table. */
export interface PayloadCells extends CellRows {
  /** Each row's place among the payloads. */
  positions: number[];
  /** The payloads that make no row, by their place. */
  refused: Map<number, RecordError>;
}

/** A payload with no value in one of the key's columns is refused. */
export function payloadsAsCells({ table, key: required }: Destination, payloads: readonly unknown[]): PayloadCells {
  const batch: PayloadCells = { columns: [], sparse: new Set(), rows: [], positions: [], refused: new Map() };
  const { columns, rows } = batch;
  const slots = new Map<string, number>();
  // Most payloads have the keys of the one before, in the same order, which saves a look-up per cell.
  const lastKeys: string[] = [];
  const lastSlots: number[] = [];
  let cells = 0;

  function slotOf(key: string): number {
    let slot = slots.get(key);
    if (slot === undefined) {
      const column = columnFor(table, key);
      slot = columns.includes(column) ? columns.indexOf(column) : columns.push(column) - 1;
      slots.set(key, slot);
    }
    return slot;
  }

  function toRow(payload: unknown): RowCells {
    const fields = fieldsOf(payload);
    const row: RowCells = new Array(columns.length);
    let place = 0;
    for (const key in fields) {
      const value = fields[key];
      if (value === undefined) continue;
      if (lastKeys[place] !== key) {
        lastSlots[place] = slotOf(key);
        lastKeys[place] = key;
      }
      const slot = lastSlots[place] as number;
      const column = columns[slot] as TableColumn;
      if (row[slot] !== undefined) throw twoKeys(table, column, key);
      const cell = toCell(value, column);
      if (cell === null && column.identity) continue;
      row[slot] = cell;
      place++;
    }
    for (const column of required) if (row[columns.indexOf(column)] == null) throw noKey(column);
    cells += place;
    return row;
  }

  for (let position = 0; position < payloads.length; position++) {
    try {
      rows.push(toRow(payloads[position]));
      batch.positions.push(position);
    } catch (error) {
      if (!(error instanceof RecordError)) throw error;
      batch.refused.set(position, error);
    }
  }
  if (cells < rows.length * columns.length) {
    batch.sparse = new Set(columns.filter((_, slot) => rows.some((row) => row[slot] === undefined)));
  }
  return batch;
}

/** For each row, whether an earlier one has the same text in all of these columns. Null equals nothing. */
export function findRepeats({ columns, rows }: CellRows, names: readonly string[]): boolean[] {
  const slots = names.map((name) => columns.findIndex((column) => column.name === name));
  const seen = new Set<string>();
  return rows.map((row) => {
    const cells = slots.map((slot) => row[slot]);
    return cells.every((cell) => cell != null) && seen.size === seen.add(cells.join('\0')).size;
  });
}

function twoKeys(table: Table, column: TableColumn, key: string): JobError {
  return new JobError(`Table "${table.name}": "${key}" is the payload's second key for column "${column.name}".`);
}

function noKey(column: TableColumn): RecordError {
  return new RecordError('MISSING_KEY', `The key column "${column.name}" has no value.`);
}
