import { JobError, type Mailer } from '@rowmill/core';
import type { Logger } from 'pino';
import { checkAddresses } from './addresses.ts';
import { guardContent } from './content.ts';
import { type Outbox, openOutbox } from './outbox.ts';
import { openSmtp } from './smtp.ts';
import type { Transport } from './transport.ts';

export interface MailerOptions {
  smtpUrl?: string | undefined;
  /** The sender of messages that name none. */
  from?: string | undefined;
  /** A folder for `.eml` files, used when there is no `smtpUrl`. */
  outbox?: Outbox | undefined;
  log: Logger;
}

const DEFAULT_SENDER = 'rowmill@localhost';

/** Nodemailer is loaded by the first message, so jobs that send none do not pay for it. */
export function createMailer({ smtpUrl, from = DEFAULT_SENDER, outbox, log }: MailerOptions): Mailer {
  let transport: Promise<Transport> | undefined;

  async function open(): Promise<Transport> {
    await checkAddresses({ to: from }).catch(() => {
      throw new JobError(`MAIL_FROM must be an address such as "Reports <reports@example.com>", but is "${from}".`);
    });
    if (smtpUrl) return openSmtp(smtpUrl, from);
    if (outbox) return openOutbox(outbox, log);
    throw new JobError('This job sends mail, but SMTP_URL is not set. Set it to smtp://user:password@host:587.');
  }

  return {
    async send(message, messageId) {
      const content = guardContent(message);
      try {
        transport ??= open();
        const { deliver } = await transport;
        content.check();
        await checkAddresses(message);
        await deliver({ ...content.message, from: message.from ?? from, messageId: message.messageId ?? messageId });
      } catch (error) {
        throw content.streamError() ?? error;
      } finally {
        content.release();
      }
    },
    async close() {
      const opened = await transport?.catch(() => undefined);
      opened?.close();
    },
  };
}
