import type { Vars } from '@rowmill/core';
import { MAX_DEPTH } from '@rowmill/core';
import type { LiveRecord } from '../live-record.ts';
import { isLazyCopy } from './lazy-copy.ts';
import { isFlatRow, isObject, LARGE, replaceParts, shallowCopy } from './nested.ts';

/** Large objects that a handler has given once. Between verbs, the records after the first share them. */
const lookUps = new WeakSet<object>();

/**
 * Keeps a record's values its own from one verb to the next. A handler may give every record the same object and fill it
 * anew each time, or a constant that a later verb changes. So whatever the record did not hold before a verb is copied
 * after it. What it did hold keeps its identity, and a variable can point into the payload.
 */
export class Ownership {
  readonly #record: LiveRecord;
  #payload: unknown;
  /** Made only for a record that holds objects inside its payload or variables. */
  #owned: Set<unknown> | undefined;

  constructor(record: LiveRecord) {
    const { payload, varsInHand: vars } = record;
    this.#record = record;
    this.#payload = payload;
    if (isFlat(payload) && isFlat(vars)) return;
    const owned = new Set<unknown>();
    const note = (part: object): object => {
      if (owned.has(part) || isLazyCopy(part)) return part;
      owned.add(part);
      replaceParts(part, note);
      return part;
    };
    replaceParts([payload, vars], note);
    this.#owned = owned;
  }

  copyWhatIsNew(): void {
    const record = this.#record;
    const { payload, varsInHand: vars } = record;
    if (!this.#owned && isFlat(payload) && isFlat(vars)) {
      if (payload !== this.#payload && isObject(payload) && !Object.isFrozen(payload)) record.payload = { ...payload };
    } else {
      this.#owned ??= new Set([this.#payload]);
      const state: [unknown, Vars | undefined] = [payload, vars];
      copyParts(state, this.#owned.add(vars), lookUps);
      record.payload = state[0];
    }
    this.#payload = record.payload;
  }
}

/** A copy of the plain data in a value, for an argument that will be read only after the caller has gone on. */
export function copyData<T>(value: T): T {
  return (Array.isArray(value) ? value.map(copyItem) : copyItem(value)) as T;
}

function copyItem(item: unknown): unknown {
  if (!isObject(item)) return item;
  if (isFlatRow(item)) return { ...item };
  const holder = [item];
  copyParts(holder, new Set(), undefined);
  return holder[0];
}

/** Replaces the objects in `holder`, at any depth, that are not `owned` with copies that are. */
function copyParts(holder: object, owned: Set<unknown>, large: WeakSet<object> | undefined): void {
  const met = new Map<object, object>();
  let depth = 0;
  let size = 0;

  function own(part: object): object {
    const known = met.get(part);
    if (known) return known;
    const isNew = !owned.has(part);
    if (depth === MAX_DEPTH || (isNew && (large?.has(part) || !isCopied(part)))) return part;
    // The match of a regular expression is an array with fields.
    const mine = !isNew ? part : Array.isArray(part) ? Object.assign([], part) : shallowCopy(part);
    met.set(part, mine);
    owned.add(mine);

    const before = size;
    depth++;
    const count = replaceParts(mine, own);
    depth--;
    size += count;
    if (size - before > LARGE) {
      if (isNew) large?.add(part);
      size = before;
    }
    return mine;
  }
  replaceParts(holder, own);
}

const DATA = new Set([Object.prototype, null, Array.prototype, Date.prototype, Uint8Array.prototype, Buffer.prototype]);
/** Remembered, since finding out can take as long as a copy. */
const neverCopied = new WeakSet<object>();

/** Class instances and objects with methods might not survive a copy, and what is frozen or a lazy copy needs none. */
function isCopied(value: object): boolean {
  if (!DATA.has(Object.getPrototypeOf(value)) || neverCopied.has(value) || isLazyCopy(value)) return false;
  if (value instanceof Uint8Array || value instanceof Date) return true;
  if (!Object.isFrozen(value) && !Object.values(value).some((field) => typeof field === 'function')) return true;
  neverCopied.add(value);
  return false;
}

/** Whether there is nothing inside the value to copy. It spares a known look-up the listing of its keys. */
function isFlat(value: unknown): boolean {
  return !isObject(value) || (!lookUps.has(value) && !neverCopied.has(value) && isFlatRow(value));
}
