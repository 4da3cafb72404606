import { setTimeout } from 'node:timers/promises';
import type { Work } from '@rowmill/engine';
import { selectTurn, TURN_CHANNEL } from '@rowmill/ledger';
import { type Block, TIME_SLICE } from '@rowmill/steps';

/** Waiting saves storing the records and reading them again, so a small block is not worth much of it. */
const BYTES_PER_MILLISECOND = 1000;

/** Gives true once every record before the block's has left `step`, or false if that will not be soon. */
export async function awaitTurn({ engine, host, run, task }: Work, block: Block, step: number): Promise<boolean> {
  const { database } = engine;
  const deadline = performance.now() + Math.min(2 * TIME_SLICE, block.body.length / BYTES_PER_MILLISECOND);
  let news = new AbortController();
  const unlisten = await database.listen(TURN_CHANNEL, (runId) => runId === run.id && news.abort(true));
  try {
    for (;;) {
      news = new AbortController();
      const turn = await selectTurn(database, run.id, step, { ...block, id: task.id });
      if (turn === 'now') return true;
      const patience = deadline - performance.now();
      if (turn !== 'soon' || patience <= 0 || host.stopping) return false;
      await setTimeout(patience, undefined, { signal: news.signal }).catch(() => {});
    }
  } finally {
    void unlisten();
  }
}
