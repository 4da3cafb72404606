import { Duplex } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import type { PGlite } from '@electric-sql/pglite';
import { busyInPglite } from './pglite-busy.ts';

/**
 * PGlite in the shape of a socket, so that pg drives it and both databases behave alike. PGlite needs each request
 * whole, and gets it so because pg corks the stream while it writes one.
 */
export function streamTo(pglite: PGlite): Duplex {
  async function exchange(request: Buffer) {
    // PGlite answers without touching the event loop, so a run of statements would starve timers and sockets.
    await setImmediate();
    if (stream.destroyed) return;
    const parts: Buffer[] = [];
    const onRawData = (bytes: Uint8Array) => parts.push(Buffer.from(bytes));
    Atomics.add(busyInPglite, 0, 1);
    await pglite
      .execProtocolRawStream(request, { syncToFs: false, onRawData })
      .finally(() => Atomics.sub(busyInPglite, 0, 1));
    stream.push(Buffer.concat(parts));
  }

  const stream = new Duplex({
    read() {},
    writev(chunks, done) {
      exchange(Buffer.concat(chunks.map(({ chunk }) => chunk))).then(() => done(), done);
    },
    final(done) {
      stream.push(null);
      done();
    },
  });
  const nothing = () => {};
  return Object.assign(stream, {
    connect: () => process.nextTick(() => stream.emit('connect')),
    setNoDelay: nothing,
    ref: nothing,
    unref: nothing,
  });
}
