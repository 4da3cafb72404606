import { addExtension, Packr } from 'msgpackr';
import { RecordError } from './errors.ts';
import { collectOriginals, type PlacedOriginals, placeOriginals } from './originals.ts';

// Part of the stored block encoding: what these options write must stay readable.
const packr = new Packr({
  useRecords: true,
  moreTypes: true,
  useBigIntExtension: true,
  copyBuffers: true,
  useToJSON: false,
});

/** A value with the originals that objects in it hold under a symbol, which msgpack would leave out. */
class WithOriginals {
  readonly parts: [value: unknown, placed: PlacedOriginals[]];

  constructor(...parts: WithOriginals['parts']) {
    this.parts = parts;
  }
}

addExtension({
  Class: WithOriginals,
  type: 1,
  write: ({ parts }: WithOriginals) => parts,
  read: ([value, placed]) => placeOriginals(value, placed),
});

/** Encodes values that `findUnstorable` has passed. */
export function pack(value: unknown): Uint8Array {
  const placed = collectOriginals(value);
  return packr.pack(placed.length === 0 ? value : new WithOriginals(value, placed));
}

export function unpack<T>(bytes: Uint8Array): T {
  return packr.unpack(bytes);
}

/** For what is seldom needed: it is unpacked on demand, and not kept from the garbage collector. */
export function unpackLazily<T extends object>(bytes: Uint8Array): () => T {
  let kept: WeakRef<T> | undefined;
  return () => {
    if (!kept?.deref()) kept = new WeakRef(unpack<T>(bytes));
    return kept.deref() as T;
  };
}

/** What `pack` and `unpack` would give, in a tenth of the time. `structuredClone` is slower than both. */
export function copyValue<T>(value: T): T;
export function copyValue(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value === 0 ? 0 : value;
  if (Array.isArray(value)) return Array.from(value, copyValue);
  if (value instanceof Date) return new Date(value);
  if (value instanceof Uint8Array) return Uint8Array.prototype.slice.call(value);
  const fields: Record<string, unknown> = { ...value };
  for (const key in fields) {
    const field = fields[key];
    if (typeof field === 'object' || field === 0) fields[key] = copyValue(field);
  }
  return fields;
}

export const MAX_DEPTH = 200;

/** The error for a value that would not come back unchanged from `pack`, naming the field. */
export function findUnstorable(value: unknown, name: string): RecordError | undefined {
  const fault = faultIn(value, MAX_DEPTH);
  if (fault === undefined) return undefined;
  return new RecordError(
    'UNSUPPORTED_VALUE',
    `${name}${fault.path.slice(0, 200)} is ${fault.what}. Records can hold strings, numbers, bigint, booleans, ` +
      'Date, bytes, null, undefined, arrays and plain objects.',
  );
}

/** `isWellFormed` is in Node 20, but not in the ES2023 types. */
export function isWhole(text: string): boolean {
  return (text as string & { isWellFormed(): boolean }).isWellFormed();
}

function faultIn(value: unknown, depthLeft: number): { path: string; what: string } | undefined {
  if (typeof value === 'string')
    return isWhole(value) ? undefined : { path: '', what: 'text with half a surrogate pair' };
  if (typeof value === 'function' || typeof value === 'symbol') return { path: '', what: `a ${typeof value}` };
  if (typeof value !== 'object' || value === null) return undefined;
  if (depthLeft === 0) return { path: '', what: `circular, or nested more than ${MAX_DEPTH} levels deep` };

  const prototype = Object.getPrototypeOf(value);
  if (prototype === Object.prototype || prototype === null) {
    for (const key in value) {
      const field = (value as Record<string, unknown>)[key];
      if (key === '__proto__') return { path: '', what: 'an object with a field named __proto__' };
      if (typeof field === 'string' ? isWhole(field) : typeof field === 'number') continue;
      const fault = faultIn(field, depthLeft - 1);
      if (fault) return { ...fault, path: `.${key}${fault.path}` };
    }
    return undefined;
  }
  if (Array.isArray(value)) {
    for (let i = 0; i < value.length; i++) {
      const fault = faultIn(value[i], depthLeft - 1);
      if (fault) return { ...fault, path: `[${i}]${fault.path}` };
    }
    return undefined;
  }
  if (value instanceof Date || value instanceof Uint8Array) return undefined;
  return { path: '', what: `a ${prototype.constructor?.name ?? 'class instance'}` };
}

export function isPromiseLike(value: unknown): value is PromiseLike<unknown> {
  return typeof value === 'object' && value !== null && typeof (value as PromiseLike<unknown>).then === 'function';
}
