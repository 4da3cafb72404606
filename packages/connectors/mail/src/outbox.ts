import { resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { writeWhole } from '@rowmill/files';
import type { Logger } from 'pino';
import type { Transport } from './mailer.ts';

/** Writes each message as a file named by its Message-ID, so a repeat leaves one file. */
export async function openOutbox(directory: string, log: Logger): Promise<Transport> {
  const { createTransport } = await import('nodemailer');
  const composer = createTransport({ streamTransport: true, newline: 'windows' });
  return {
    async deliver(message) {
      const name = encodeURIComponent(message.messageId.replace(/^<|>$/g, '')).replaceAll('%40', '@');
      const path = resolve(directory, `${name}.eml`);
      const composed = await composer.sendMail(message);
      await writeWhole(path, composed.message as Readable);
      log.info({ path }, `Mail written to ${path}`);
    },
    close: () => composer.close(),
  };
}
