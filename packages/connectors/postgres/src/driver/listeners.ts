import pg from 'pg';
import type { Postgres } from './database.ts';

interface Listener {
  channel: string;
  hear(payload: string): void;
  reconnected: (() => void) | undefined;
}

/** Everybody in the process who listens, on one session. `exec` runs a script on that session. */
export function createListeners(exec: (script: string) => Promise<void>) {
  const listeners = new Set<Listener>();

  const listen: Postgres['listen'] = async (channel, hear, reconnected) => {
    const listener = { channel, hear, reconnected };
    listeners.add(listener);
    await exec(`listen ${pg.escapeIdentifier(channel)}`).catch((error) => {
      listeners.delete(listener);
      throw error;
    });
    return async () => {
      listeners.delete(listener);
      if ([...listeners].some((other) => other.channel === channel)) return;
      await exec(`unlisten ${pg.escapeIdentifier(channel)}`).catch(() => {});
    };
  };

  const script = () => [...listeners].map(({ channel }) => `listen ${pg.escapeIdentifier(channel)}`).join(';');

  return {
    listen,
    /** Listens to every channel that has a listener. */
    script,
    deliver({ channel, payload = '' }: pg.Notification) {
      for (const listener of listeners) if (listener.channel === channel) listener.hear(payload);
    },
    /** For a session that replaces a lost one. */
    async resume() {
      await exec(script());
      for (const listener of listeners) listener.reconnected?.();
    },
  };
}
