import type { Readable } from 'node:stream';
import type { Store } from '@rowmill/core';
import type { Logger } from 'pino';
import type { Transport } from './transport.ts';

export interface Outbox {
  store: Store;
  folder: string;
}

/** Writes each message as a file named by its Message-ID, so a repeat leaves one file. */
export async function openOutbox({ store, folder }: Outbox, log: Logger): Promise<Transport> {
  const { createTransport } = await import('nodemailer');
  const composer = createTransport({ streamTransport: true, newline: 'windows' });
  return {
    async deliver(message) {
      const name = encodeURIComponent(message.messageId.replace(/^<|>$/g, '')).replaceAll('%40', '@');
      const path = store.resolve(folder, `${name}.eml`);
      const composed = await composer.sendMail(message);
      await store.write(path, composed.message as Readable);
      log.info({ path }, `Mail written to ${path}`);
    },
    close: () => composer.close(),
  };
}
