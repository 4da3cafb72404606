import { type MailMessage, quote, RecordError } from '@rowmill/core';

const FIELDS = ['from', 'sender', 'to', 'cc', 'bcc', 'replyTo'] as const;
const ADDRESS = /^[^\s@<>(),;:"\\\p{Cc}]+@[^\s@<>(),;:"\\.\p{Cc}]+(\.[^\s@<>(),;:"\\.\p{Cc}]+)*$/u;

/**
 * Nodemailer makes the best of a malformed address: it drops what it cannot read and sends to the rest, which may
 * be a recipient hidden behind a line break. Here the record fails instead, before anything is sent.
 */
export async function checkAddresses(message: MailMessage): Promise<void> {
  const { default: parse } = await import('nodemailer/lib/addressparser');

  function isSound(entry: unknown): boolean {
    if (typeof entry !== 'string') return ADDRESS.test(String((entry as { address?: unknown }).address).trim());
    if (/\p{Cc}/u.test(entry.trim())) return false;
    const found = parse(entry, { flatten: true });
    // Outside quotes, each @ must belong to an address of its own: `a@x.org b@x.org` is not a name and an address.
    const written = entry.replace(/"[^"]*"/g, '').split('@').length - 1;
    return found.length === written && written > 0 && found.every(({ address }) => ADDRESS.test(address ?? ''));
  }

  const entriesOf = (field: (typeof FIELDS)[number]) => ([message[field]].flat() as unknown[]).filter(Boolean);
  for (const field of FIELDS) {
    const bad = entriesOf(field).find((entry) => !isSound(entry));
    if (bad) throw new RecordError('MAIL:BAD_ADDRESS', `"${field}" is not a valid mail address: ${quote(bad)}.`);
  }
  if (!message.envelope && (['to', 'cc', 'bcc'] as const).every((field) => entriesOf(field).length === 0)) {
    throw new RecordError('MAIL:BAD_ADDRESS', `The mail has no recipient: "to" is ${quote(message.to)}.`);
  }
}
