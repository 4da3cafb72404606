import type { KeyedWrites, KeyLog } from '@rowmill/core';
import { type Identity, type Run, selectIdentities, selectWrittenKeys, type WrittenKeys } from '@rowmill/ledger';
import { hashWords } from '@rowmill/steps';
import type { TaskScope } from '../transaction/scope.ts';

/** An entry is three 32-bit words: two of the key's hash, then the record's index less that of the first entry. */
const ENTRY_BYTES = 12;

/** Where each of a group's records was first read. Arrays, because a group can have tens of thousands. */
interface Origins {
  seqs: number[];
  indexes: number[];
}

/** `unwrittenFrom` is the transaction's. It spares a block's later parts a round trip before their writes. */
export function keyLogOf(scope: TaskScope, run: Run, position: number, unwrittenFrom: Map<string, number>): KeyLog {
  const { ledger } = scope;

  async function originsOf({ indexes }: KeyedWrites): Promise<Origins> {
    const claimed = run.oldestOrigin === null ? undefined : await selectIdentities(ledger, run.id, indexes);
    return {
      seqs: indexes.map((index) => claimed?.get(index)?.originSeq ?? run.seq),
      indexes: claimed ? indexes.map((index) => claimed.get(index)?.originIndex ?? index) : indexes,
    };
  }

  async function* laterKeys(target: string, first: Identity): AsyncGenerator<WrittenKeys> {
    const pending = scope.pending.flatMap((change) =>
      change.kind === 'keys' && change.target === target ? change.rows : [],
    );
    yield* pending.filter(
      ({ originSeq, lastIndex }) => (originSeq - first.originSeq || lastIndex - first.originIndex) > 0,
    );
    yield* selectWrittenKeys(ledger, run.job, target, first);
  }

  return {
    async compare(writes) {
      const origins = await originsOf(writes);
      const { seqs, indexes } = origins;
      const order = [...seqs.keys()].sort((a, b) => at(seqs, a) - at(seqs, b) || at(indexes, a) - at(indexes, b));
      const first: Identity = { originSeq: at(seqs, at(order, 0)), originIndex: at(indexes, at(order, 0)) };
      const overtaken = new Map<number, Set<string>>();
      const name = `${position} ${writes.target}`;
      if (first.originIndex >= (unwrittenFrom.get(name) ?? Number.POSITIVE_INFINITY)) return { order, overtaken };
      let hashed: HashedKeys | undefined;
      for await (const later of laterKeys(writes.target, first)) {
        hashed ??= hashKeys(writes.keys);
        noteOvertaken(later, hashed, origins, overtaken);
      }
      if (!hashed && run.oldestOrigin === null) unwrittenFrom.set(name, first.originIndex);
      return { order, overtaken };
    },

    async add(writes, { written, superseded }) {
      const origins = await originsOf(writes);
      const rows = groupWrites(writes, origins, written).map((places) => encode(writes, origins, places));
      await scope.recordAtCommit({
        kind: 'keys',
        job: run.job,
        target: writes.target,
        rows,
        step: position,
        superseded,
      });
    },
  };
}

function at(numbers: readonly number[], place: number): number {
  return numbers[place] as number;
}

/** The places of the records that share an origin and their columns. */
function groupWrites({ columns }: KeyedWrites, { seqs }: Origins, written: readonly number[]): number[][] {
  const groups = new Map<string, number[]>();
  let group: number[] = [];
  let last = -1;
  for (const place of written) {
    if (columns[place] !== columns[last] || seqs[place] !== seqs[last]) {
      const name = JSON.stringify([seqs[place], columns[place]]);
      group = groups.get(name) ?? [];
      groups.set(name, group);
    }
    group.push(place);
    last = place;
  }
  return [...groups.values()];
}

/** `places` are in the order of their origins. */
function encode({ keys, columns }: KeyedWrites, { seqs, indexes }: Origins, places: number[]): WrittenKeys {
  const [first, last] = [at(places, 0), at(places, places.length - 1)];
  const entries = Buffer.allocUnsafe(places.length * ENTRY_BYTES);
  let end = 0;
  for (const place of places) {
    const [high, low] = hashWords(keys[place] as string);
    end = entries.writeInt32LE(high, end);
    end = entries.writeInt32LE(low, end);
    end = entries.writeUInt32LE(at(indexes, place) - at(indexes, first), end);
  }
  const range = { firstIndex: at(indexes, first), lastIndex: at(indexes, last) };
  return { originSeq: at(seqs, first), ...range, columns: columns[first] ?? [], entries };
}

/** By the first word of its hash: each key's second word, and its place. */
type HashedKeys = Map<number, { low: number; place: number }[]>;

function hashKeys(keys: KeyedWrites['keys']): HashedKeys {
  const hashed: HashedKeys = new Map();
  for (const [place, key] of keys.entries()) {
    if (key === undefined) continue;
    const [high, low] = hashWords(key);
    if (!hashed.get(high)?.push({ low, place })) hashed.set(high, [{ low, place }]);
  }
  return hashed;
}

function noteOvertaken(later: WrittenKeys, hashed: HashedKeys, origins: Origins, overtaken: Map<number, Set<string>>) {
  const entries = new DataView(later.entries.buffer, later.entries.byteOffset, later.entries.length);
  for (let start = 0; start < entries.byteLength; start += ENTRY_BYTES) {
    const candidates = hashed.get(entries.getInt32(start, true));
    if (!candidates) continue;
    const index = later.firstIndex + entries.getUint32(start + 8, true);
    for (const { low, place } of candidates) {
      const isLater = (later.originSeq - at(origins.seqs, place) || index - at(origins.indexes, place)) > 0;
      if (!isLater || low !== entries.getInt32(start + 4, true)) continue;
      const columns = overtaken.get(place) ?? new Set();
      for (const column of later.columns) columns.add(column);
      overtaken.set(place, columns);
    }
  }
}
