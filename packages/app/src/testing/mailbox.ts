import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import type { Mailer, MailMessage } from '@rowmill/core';
import { folderStore } from '@rowmill/files';
import { createMailer } from '@rowmill/mail';
import type { Logger } from 'pino';

type Attachment = NonNullable<MailMessage['attachments']>[number];

/** A message as the job sent it. An attachment that was a stream has been read to text. */
export type SentMail = Omit<MailMessage, 'attachments'> & { attachments: Attachment[] };

/** A mailer that keeps what it is given. It refuses what the real one refuses, because it has the real one inside. */
export async function openMailbox(log: Logger): Promise<{ mailer: Mailer; mail: SentMail[] }> {
  const outbox = await mkdtemp(join(tmpdir(), 'rowmill-mail-'));
  const real = createMailer({ outbox: { store: folderStore, folder: outbox }, log });
  const mail: SentMail[] = [];

  const mailer: Mailer = {
    async send(message, messageId) {
      const attachments: Attachment[] = [];
      for (const attachment of [message.attachments ?? []].flat()) {
        const { content } = attachment;
        attachments.push(
          content instanceof Readable ? { ...attachment, content: String(await buffer(content)) } : attachment,
        );
      }
      await real.send({ ...message, attachments }, messageId);
      mail.push({ messageId, ...message, attachments });
    },
    async close() {
      await real.close();
      await rm(outbox, { recursive: true, force: true });
    },
  };
  return { mailer, mail };
}
