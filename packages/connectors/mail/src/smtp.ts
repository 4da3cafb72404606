import { Readable } from 'node:stream';
import { JobError, RecordError } from '@rowmill/core';
import { type Ask, judgeRefusals } from './refusals.ts';
import { type SmtpError, toTrouble } from './smtp-errors.ts';
import type { Transport } from './transport.ts';

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/i;

export async function openSmtp(url: string, defaultSender: string): Promise<Transport> {
  if (!/^smtps?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new JobError('SMTP_URL must look like smtp://user:password@host:587, or start with smtps:// for port 465.');
  }
  const { createTransport } = await import('nodemailer');
  const { default: MailComposer } = await import('nodemailer/lib/mail-composer');
  // Trying again is left to the engine: the pool would do it with streams that have already been read.
  const options = { url, pool: true, maxRequeues: 0, ...(mustEncrypt(new URL(url)) && { requireTLS: true }) } as const;
  const pool = createTransport(options);

  /** The message is read only once the server has taken the envelope. Breaking off there delivers nothing. */
  const ask: Ask = async (from, to) => {
    let isTaken = false;
    const asking = createTransport(options).use('stream', ({ message }, done) => {
      message.createReadStream = () =>
        new Readable({
          read() {
            isTaken = true;
            this.destroy(new Error('There is no message.'));
          },
        });
      done();
    });
    const refusal = await asking.sendMail({ envelope: { from, to } }).then(
      () => undefined,
      (error: SmtpError) => error,
    );
    asking.close();
    return isTaken ? undefined : refusal;
  };
  const judge = judgeRefusals(ask);

  // The remaining recipients of a partly delivered mail. A retry goes only to them, so nobody gets a second copy.
  const owed = new Map<string, { from: string | false; to: string[] }>();
  return {
    async deliver(message) {
      const key = JSON.stringify([message.messageId, message.to, message.cc, message.bcc, message.envelope]);
      const envelope = owed.get(key) ?? message.envelope;
      const { from } = new MailComposer({ from: message.from, sender: message.sender, envelope })
        .compile()
        .getEnvelope();
      const sender = { address: from || '', own: message.from !== defaultSender };

      const sent = await pool.sendMail({ ...message, envelope }).catch((error: SmtpError) => {
        if (error.command !== 'RCPT TO' || !error.rejectedErrors?.length) throw toTrouble(error, sender.own);
        return { accepted: [], rejectedErrors: error.rejectedErrors };
      });
      const refusals: SmtpError[] = sent.rejectedErrors ?? [];
      const someTaken = sent.accepted.length > 0;
      if (someTaken) judge.noteTaken(sender, sent.accepted);
      const trouble = refusals.length > 0 ? await judge.blame(sender, refusals, someTaken) : undefined;

      if (!trouble || trouble instanceof RecordError) owed.delete(key);
      else if (someTaken) owed.set(key, { from, to: refusals.map(({ recipient }) => String(recipient)) });
      if (trouble) throw trouble;
    },
    close: () => pool.close(),
  };
}

/** A password leaves this machine only under TLS, unless the URL says otherwise. */
function mustEncrypt({ username, password, hostname, searchParams }: URL): boolean {
  const signsIn = Boolean(username || password) || searchParams.has('auth.pass');
  const isWaived = searchParams.get('requireTLS') === 'false' || searchParams.get('ignoreTLS') === 'true';
  return signsIn && !isWaived && !LOOPBACK.test(hostname);
}
