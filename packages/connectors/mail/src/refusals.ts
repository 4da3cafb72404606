import { RecordError } from '@rowmill/core';
import { isTemporary, type SmtpError, senderRefused, toTrouble } from './smtp-errors.ts';

export interface Sender {
  address: string;
  /** The message named its own sender, which may differ from record to record. */
  own: boolean;
}

/** Asks whether the server would take mail, and sends none. Gives its refusal, if any. */
export type Ask = (from: string, to: string) => Promise<SmtpError | undefined>;

/** Longer than greylisting usually lasts, and shorter than the outage that pauses a run. */
const PATIENCE_MINUTES = 6;
/** An address that has not been tried for this long is given its full time again. */
const FORGET_MILLIS = 60 * 60_000;
/** By its enhanced status code or its words, the answer is about the mailbox. */
const OF_RECIPIENT =
  /^\d+[ -]5\.(1\.([1-6]|10)|2\.\d+)\b|\b(no (such )?|unknown )(user|mailbox|recipient)|user unknown/i;
const NO_RELAYING = /\brelay(ing)?\b(?![.@-]\w)/i;

/**
 * Decides whose trouble it is when a server refuses a recipient. Many servers keep their objections to the sender or
 * the client until then, and a 450 may be for one mailbox or for all. So the server is asked about another recipient:
 * one that it has taken, or else the postmaster of the sender's domain, whom it has to take.
 */
export function judgeRefusals(ask: Ask) {
  /** The last two accepted recipients, so that at least one differs from a refused recipient. */
  let taken: string[] = [];
  let lastOwnSender: string | undefined;
  const deferrals = new Map<string, { since: number; last: number }>();

  function noteTaken(sender: Sender, recipients: string[]): void {
    taken = [...new Set([...recipients, ...taken])].slice(0, 2);
    if (sender.own) lastOwnSender = sender.address;
    for (const recipient of recipients) deferrals.delete(recipient);
  }

  /** `refusals` are the answers to RCPT TO, and `someTaken` says whether the mail went to others. */
  async function blame(sender: Sender, refusals: SmtpError[], someTaken: boolean): Promise<Error> {
    const refusal = refusals.find(isTemporary) ?? (refusals[0] as SmtpError);
    const trouble = toTrouble(refusal, sender.own);
    const known = taken.find((address) => !refusals.some(({ recipient }) => recipient === address));
    const askAboutAnother = () => ask(sender.address, known ?? `postmaster@${sender.address.split('@').at(-1)}`);

    if (isTemporary(refusal)) {
      const control = someTaken ? undefined : await askAboutAnother();
      const isOutage = control !== undefined && (control.responseCode === undefined || isTemporary(control));
      if (isOutage) deferrals.clear();
      return isOutage || !hasWaitedEnough(String(refusal.recipient)) ? trouble : gaveUp(refusal);
    }

    const sendersVary = sender.own && lastOwnSender !== undefined && lastOwnSender !== sender.address;
    if (someTaken || sendersVary || !(trouble instanceof RecordError) || isOfRecipient(refusal)) return trouble;
    // A server that relays for nobody still takes its own postmaster.
    if (taken.length === 0 && NO_RELAYING.test(String(refusal.response))) return senderRefused(refusal, sender.own);
    const control = await askAboutAnother();
    const failsAlike =
      control !== undefined && control.responseCode === refusal.responseCode && !isOfRecipient(control);
    return failsAlike ? senderRefused(refusal, sender.own) : trouble;
  }

  function hasWaitedEnough(recipient: string): boolean {
    const now = Date.now();
    // The map is in order of `last`.
    for (const [address, { last }] of deferrals) {
      if (now - last < FORGET_MILLIS) break;
      deferrals.delete(address);
    }
    const since = deferrals.get(recipient)?.since ?? now;
    deferrals.delete(recipient);
    deferrals.set(recipient, { since, last: now });
    return now - since >= PATIENCE_MINUTES * 60_000;
  }

  return { noteTaken, blame };
}

function isOfRecipient({ response = '' }: SmtpError): boolean {
  return OF_RECIPIENT.test(response) && !/\bsender (address|verif)/i.test(response);
}

function gaveUp({ recipient, response }: SmtpError): RecordError {
  return new RecordError(
    'MAIL:DEFERRED',
    `The mail server has put off ${recipient} for ${PATIENCE_MINUTES} minutes, though not other addresses: ${response}`,
  );
}
