import { createHash } from 'node:crypto';
import { JobError, storeFor } from '@rowmill/core';
import type { FileHead, Work } from '@rowmill/engine';
import { type Staged, selectStaged } from '@rowmill/ledger';
import pMap from 'p-map';

const FILES_AT_ONCE = 16;

/** Writes the files of an atomic run that has committed. After a crash it starts again, with the same bytes. */
export async function writeFiles({ engine, job, run, transaction }: Work): Promise<void> {
  async function write({ target: path, step, head, body }: Staged<FileHead>): Promise<void> {
    async function* content(): AsyncGenerator<Uint8Array> {
      const earlier = head.chunks
        ? selectStaged(transaction.outside, run.id, 'chunk', { target: head.chunks, step })
        : [];
      for await (const chunk of earlier) yield chunk.body;
      transaction.signal.throwIfAborted();
      yield body;
    }
    const store = storeFor(engine.connectors, path, job);
    if (await store.write(path, content(), head.options)) return;
    if ((await digestOf(store.open(path))) === (await digestOf(content()))) return;
    throw new JobError(
      `${path} has appeared since the run was checked, with other content. Move it, and resume the run.`,
    );
  }
  await pMap(selectStaged<FileHead>(transaction.outside, run.id, 'file'), write, { concurrency: FILES_AT_ONCE });
}

async function digestOf(content: AsyncIterable<Uint8Array>): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of content) hash.update(chunk);
  return hash.digest('hex');
}
