import { createHash } from 'node:crypto';
import { classifyAs } from '@rowmill/core';
import type { Session } from './session.ts';

const WAIT_SECONDS = 5;

/** The SQL for a named lock. Those are the whole server's, and their names have at most 64 characters. */
export function lockNamed({ server }: Session, name: string): string {
  return `'rowmill ${createHash('sha1').update(`${server.options.database}\0${name}`).digest('hex')}'`;
}

/** The session has it until it lets go, or ends. */
export async function takeLock(session: Session, name: string): Promise<void> {
  const { rows } = await session.run(`select get_lock(${lockNamed(session, name)}, ${WAIT_SECONDS})`);
  if (Number(rows[0]?.[0]) !== 1)
    throw classifyAs(new Error(`Another connection is at work on ${name}.`), 'contention');
}
