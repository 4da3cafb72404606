import { Readable } from 'node:stream';
import { type MailMessage, quote, RecordError } from '@rowmill/core';

const BODIES = ['text', 'html', 'watchHtml', 'amp', 'raw'];
const PART_BODIES = ['content', 'raw'];

type Part = Record<string, unknown>;

export interface GuardedContent {
  message: MailMessage;
  /** Throws if the message may not be sent. */
  check(): void;
  /** What one of the message's streams threw. Nodemailer would change its code, and with that its kind of trouble. */
  streamError(): unknown;
  release(): void;
}

/**
 * Nodemailer reads a file or URL wherever it finds `{ path }` or `{ href }`, and a JSON record can hold those where
 * the job expects text. So content must be text, bytes or a stream, and the message must ask for any other access.
 */
export function guardContent(original: MailMessage): GuardedContent {
  const streams: Readable[] = [];
  let streamError: unknown;
  let fault: string | undefined;

  function watch(stream: Readable): Readable {
    streams.push(stream);
    streamError ??= stream.errored;
    stream.on('error', (error) => {
      streamError ??= error;
    });
    async function* relay() {
      try {
        // If the send fails first, destroying the stream here would put its abort in place of the real cause.
        for await (const chunk of stream.iterator({ destroyOnReturn: false })) yield chunk;
      } catch {
        throw new Error('A stream of the message failed.');
      }
    }
    return Readable.from(relay(), { objectMode: false });
  }

  function guardFields(part: Part, fields: string[]): Part {
    const guarded = { ...part };
    for (const field of fields) {
      const value = part[field];
      if (value instanceof Readable) guarded[field] = watch(value);
      else if (value instanceof Uint8Array) guarded[field] = Buffer.from(value.buffer, value.byteOffset, value.length);
      else if (typeof value !== 'string' && value != null) {
        fault ??= `"${field}" must be text, bytes or a stream, but is ${quote(value)}.`;
      }
    }
    return guarded;
  }

  function guardPart(part: unknown): unknown {
    if (typeof part !== 'object' || part === null || part instanceof Uint8Array) return part;
    const { path, href } = part as Part;
    const access = href || /^https?:/i.test(String(path)) ? 'disableUrlAccess' : 'disableFileAccess';
    if ((path || href) && original[access] !== false) {
      fault ??= `A mail may not read ${quote(href || path)} unless it has ${access}: false. Or pass a stream as content.`;
    }
    return guardFields(part as Part, PART_BODIES);
  }

  const message = guardFields(original as Part, BODIES);
  for (const list of ['attachments', 'alternatives']) message[list] &&= [message[list]].flat().map(guardPart);
  message.icalEvent &&= guardPart(message.icalEvent);
  message.disableFileAccess = original.disableFileAccess !== false;
  message.disableUrlAccess = original.disableUrlAccess !== false;

  return {
    message: message as MailMessage,
    check() {
      if (fault) throw new RecordError('MAIL:BAD_CONTENT', fault);
    },
    streamError: () => streamError,
    release() {
      for (const stream of streams) stream.destroy();
    },
  };
}
