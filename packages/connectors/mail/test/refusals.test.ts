import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { pino } from 'pino';
import { SMTPServer } from 'smtp-server';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createMailer } from '../src/index.ts';

/** `answer(recipient, sender)` gives a refusal such as `'550 No'`, or nothing. */
async function startServer(answer = () => undefined, options = {}) {
  const delivered = [];
  const passwords = [];
  const server = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    authOptional: true,
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 1,
    onAuth: ({ password }, session, done) => passwords.push([password, session.secure]) && done(null, { user: 'me' }),
    onRcptTo({ address }, { envelope }, done) {
      const refusal = answer(address, envelope.mailFrom.address);
      done(refusal && Object.assign(new Error(refusal.slice(4)), { responseCode: Number(refusal.slice(0, 3)) }));
    },
    onData: (stream, { envelope }, done) =>
      text(stream).then(
        (body) => body && delivered.push(...envelope.rcptTo.map(({ address }) => address)) && done(),
        () => {},
      ),
    ...options,
  }).on('error', () => {});
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => new Promise((resolve) => server.close(resolve)));

  /** Gives a function that sends a mail, and says how that ended. */
  function connect(start = 'smtp://127.0.0.1', query = '') {
    const smtpUrl = `${start}:${server.server.address().port}${query}`;
    const mailer = createMailer({ smtpUrl, from: 'Mill <mill@example.com>', log: pino({ level: 'silent' }) });
    onTestFinished(mailer.close);
    return (to, message = {}) =>
      mailer.send({ to, text: 'Body', ...message }, '<1@rowmill>').then(
        () => 'sent',
        (error) => `${error.type ?? error.name}: ${error.message}`,
      );
  }
  return { connect, delivered, passwords };
}

describe('a password', () => {
  // It reaches the test's server, but is not spelled as loopback.
  const ELSEWHERE = 'smtp://me:s3cret@0.0.0.0';

  test('is not sent to another machine that has no STARTTLS, unless the URL allows it', async () => {
    const { connect, passwords } = await startServer();
    expect(await connect(ELSEWHERE)('a@example.com')).toMatch(/^JobError: .*STARTTLS.*\?requireTLS=false/);
    expect(passwords).toEqual([]);
    expect(await connect(ELSEWHERE, '?requireTLS=false')('a@example.com')).toBe('sent');
  });

  test('is sent under STARTTLS, also if the offer of it has been removed', async () => {
    const { connect, passwords } = await startServer(undefined, { disabledCommands: [], hideSTARTTLS: true });
    expect(await connect(ELSEWHERE, '?tls.rejectUnauthorized=false')('a@example.com')).toBe('sent');
    expect(passwords).toEqual([['s3cret', true]]);
  });

  test('needs no TLS on loopback, and neither does mail without one', async () => {
    const { connect } = await startServer();
    expect(await connect('smtp://me:s3cret@127.0.0.1')('a@example.com')).toBe('sent');
    expect(await connect('smtp://0.0.0.0')('a@example.com')).toBe('sent');
  });
});

describe('a refusal at RCPT TO', () => {
  test.each([
    ['553 5.7.1 <mill@example.com>: Sender address rejected: not owned by user me', () => true],
    ['550 5.1.0 <mill@example.com>: Sender address rejected: User unknown', () => true],
    ['550 Denied', () => true],
    ['554 5.7.1 Relay access denied', (to) => !to.endsWith('@example.com')],
  ])("is the job's from the first mail on, if it is %s", async (refusal, applies) => {
    const { connect } = await startServer((to) => applies(to) && refusal);
    expect(await connect()('a@example.org')).toBe(
      `JobError: The mail server refused the sender. Check MAIL_FROM, and the user in SMTP_URL. ${refusal}`,
    );
  });

  test("is the job's once it also meets an address that was taken before, and asking delivers nothing", async () => {
    let banned = false;
    const { connect, delivered } = await startServer((to) => (banned || to.startsWith('bad')) && '550 5.7.1 Denied');
    const send = connect();
    expect(await send('bad1@example.org')).toMatch(/^MAIL:REFUSED/);
    expect(await send('good@example.org')).toBe('sent');
    expect(await send('bad2@example.org')).toMatch(/^MAIL:REFUSED/);
    banned = true;
    expect(await send('next@example.org')).toMatch(/^JobError/);
    expect(delivered).toEqual(['good@example.org']);
  });

  test("is the record's if it names the mailbox, though the postmaster is unknown too", async () => {
    const { connect } = await startServer(() => '550 5.1.1 Unknown');
    expect(await connect()('a@example.org')).toMatch(/^MAIL:REFUSED/);
  });

  test("of a message's own sender is the job's, unless senders differ and another was taken", async () => {
    const { connect } = await startServer((_, from) => from === 'bob@example.com' && '553 5.7.1 Not yours');
    const send = connect();
    expect(await send('a@example.org', { from: 'bob@example.com' })).toMatch(/^JobError.*the message's "from"/);
    expect(await send('a@example.org', { from: 'ann@example.com' })).toBe('sent');
    expect(await send('b@example.org', { from: 'bob@example.com' })).toMatch(/^MAIL:REFUSED/);
  });
});

describe('an address that is put off', () => {
  function passMinutes(minutes) {
    const later = Date.now() + minutes * 60_000;
    vi.useFakeTimers({ toFake: ['Date'], now: later });
    onTestFinished(() => void vi.useRealTimers());
  }

  test('fails its record after six minutes, and those who got the mail get no copy', async () => {
    const { connect, delivered } = await startServer((to) => to === 'full@example.org' && '450 4.2.2 Mailbox full');
    const send = connect();
    const to = 'ann@example.org, full@example.org';
    expect(await send(to)).toMatch(/^RetryLater/);
    passMinutes(5.5);
    expect(await send(to)).toMatch(/^RetryLater/);
    passMinutes(0.5);
    expect(await send(to)).toBe(
      'MAIL:DEFERRED: The mail server has put off full@example.org for 6 minutes, though not other addresses: 450 4.2.2 Mailbox full',
    );
    expect(delivered).toEqual(['ann@example.org']);

    passMinutes(24 * 60);
    expect(await send('full@example.org')).toMatch(/^RetryLater/);
  });

  test('is waited for as long as others are put off too, and then for its greylisting', async () => {
    let deferred = /./;
    const { connect, delivered } = await startServer((to) => deferred.test(to) && '450 4.7.1 Try again later');
    const send = connect();
    for (const minutes of [0, 7, 7]) {
      passMinutes(minutes);
      expect(await send('new@example.org')).toMatch(/^RetryLater/);
    }
    deferred = /^new/;
    for (const minutes of [0, 5]) {
      passMinutes(minutes);
      expect(await send('new@example.org')).toMatch(/^RetryLater/);
    }
    deferred = /^$/;
    expect([await send('new@example.org'), delivered]).toEqual(['sent', ['new@example.org']]);
  });
});
