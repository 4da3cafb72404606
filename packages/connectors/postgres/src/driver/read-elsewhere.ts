import type { AnyRow } from '@rowmill/core';
import { connectFirst } from './connect.ts';
import type { CursorQuery } from './cursor.ts';
import { cursorSettings, readCursor } from './cursor.ts';
import { createSession, settingsFor } from './session.ts';

/**
 * As a database's `cursor`, on a connection of its own to `url`. All of it is one transaction, whose settings end with it
 * and whose statements have no names, so a pooler may pass the server's connection on afterwards.
 */
export async function* readElsewhere(url: string, query: CursorQuery): AsyncGenerator<AnyRow[]> {
  const { client } = await connectFirst(url);
  const session = createSession(client, { settings: '' });
  try {
    await session.execOwn(`begin isolation level read committed; ${settingsFor('local')}; ${cursorSettings(query)}`);
    await session.learnConventions();
    yield* readCursor(session, query);
    await session.end('commit');
  } finally {
    await client.end();
  }
}
