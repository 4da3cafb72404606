import { RecordError } from './errors.ts';
import { quote } from './wording.ts';

export type Fields = Record<string, unknown>;

/** The payload as named fields. Anything else, an array or a class instance too, fails its record. */
export function fieldsOf(payload: unknown): Fields {
  if (typeof payload === 'object' && payload !== null) {
    const prototype = Object.getPrototypeOf(payload);
    if (prototype === Object.prototype || prototype === null) return payload as Fields;
  }
  throw new RecordError('NOT_A_ROW', `A row must be a plain object with a key per column, but is ${quote(payload)}.`);
}
