import type { Engine } from '@rowmill/engine';
import type { FastifyInstance } from 'fastify';
import pTimeout from 'p-timeout';
import { Refusal } from '../problem.ts';

const TIMEOUT_MILLIS = 2000;

export function probeRoutes(app: FastifyInstance, { database, queues }: Engine): void {
  const probe = (operationId: string, summary: string) => ({
    config: { open: true },
    schema: { operationId, summary, security: [] },
  });

  app.get('/healthz', probe('health', 'The process is alive.'), async () => ({ status: 'ok' }));

  app.get('/readyz', probe('readiness', 'The process reaches its database and its queue.'), async () => {
    // An embedded database cannot be away, only busy with a block.
    if (!database.embedded) {
      await mustAnswer('database', database.housekeeping.query('select 1'));
      await mustAnswer('queue', queues.ping());
    }
    return { status: 'ok' };
  });
}

/** A probe needs no token, so its answer omits the cause. The services log that. */
async function mustAnswer(server: string, question: Promise<unknown>): Promise<void> {
  await pTimeout(question, { milliseconds: TIMEOUT_MILLIS }).catch(() => {
    throw new Refusal(503, `The ${server} does not answer.`);
  });
}
