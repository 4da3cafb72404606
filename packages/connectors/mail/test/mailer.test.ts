import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { classify, JobError, RecordError, RetryLater } from '@rowmill/core';
import { simpleParser } from 'mailparser';
import { pino } from 'pino';
import { SMTPServer } from 'smtp-server';
import { afterAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { startSmtp } from '../../../../test/support/smtp.ts';
import { folderStore } from '../../files/src/index.ts';
import { createMailer } from '../src/index.ts';

const log = pino({ level: 'silent' });
const smtp = await startSmtp();
const mailer = createMailer({ smtpUrl: smtp.url, from: 'Mill <mill@example.com>', log });
const folder = await mkdtemp(join(tmpdir(), 'rowmill-mail-'));

beforeEach(() => {
  smtp.accept();
  smtp.messages.length = 0;
});
afterAll(async () => {
  await mailer.close();
  await smtp.stop();
  await rm(folder, { recursive: true });
});

const send = (message, through = mailer) =>
  through.send({ to: 'ops@example.com', subject: 'Hello', text: 'Body', ...message }, '<run-1@rowmill>');
const errorOf = (message, through) => send(message, through).catch((error) => error);

test('a mail arrives with its sender, Message-ID and streamed attachment', async () => {
  await send({
    to: ['"Doe, Zoë" <zoe@example.com>, ops@example.com', { name: 'Al', address: "o'neil@example.com" }],
    attachments: [{ filename: 'a.csv', content: Readable.from(['crème,', '茶']) }],
  });
  const [mail] = smtp.messages;
  expect(mail.recipients).toEqual(['zoe@example.com', 'ops@example.com', "o'neil@example.com"]);
  expect([mail.from.value[0].address, mail.messageId]).toEqual(['mill@example.com', '<run-1@rowmill>']);
  expect(String(mail.attachments[0].content)).toBe('crème,茶');
});

test('a line break in a subject, name or file name adds no header or recipient', async () => {
  const text = 'Hi\r\nBcc: extra@example.com';
  await send({
    subject: text,
    to: { name: text, address: 'ops@example.com' },
    headers: { 'X-Note': text },
    attachments: [{ filename: text, content: 'x' }],
  });
  const [mail] = smtp.messages;
  expect(mail.recipients).toEqual(['ops@example.com']);
  expect([mail.headers.has('bcc'), mail.attachments[0].headers.has('bcc')]).toEqual([false, false]);
});

test.each([
  'ops@example.com\r\nBcc: extra@example.com',
  'Ann\nBcc: extra@example.com <ops@example.com>',
  { name: 'Ann', address: 'ops@example.com\r\nBcc: extra@example.com' },
  'ops@example.com extra@example.com',
  'ops@example.com, nobody',
  'ops@',
  '',
  null,
])('the address %j fails the record, and nothing is sent', async (to) => {
  expect(await errorOf({ to })).toMatchObject({ name: 'RecordError', type: 'MAIL:BAD_ADDRESS' });
  expect(smtp.messages).toEqual([]);
});

test('a refused recipient fails the record, also when the others got the mail', async () => {
  smtp.refuse(550, { address: 'gone@example.com' });
  for (const to of ['gone@example.com', 'ops@example.com, gone@example.com']) {
    const error = await errorOf({ to });
    expect(error).toBeInstanceOf(RecordError);
    expect(error.message).toBe('The mail server refused gone@example.com: 550 Refused by the test');
  }
});

test('while one recipient is put off, the others get no further copies', async () => {
  smtp.refuse(450, { address: 'busy@example.com', times: 2 });
  const message = { cc: 'busy@example.com' };
  expect(await errorOf(message)).toBeInstanceOf(RetryLater);
  expect(await errorOf(message)).toBeInstanceOf(RetryLater);
  await send(message);
  expect(smtp.messages.map(({ recipients }) => recipients)).toEqual([['ops@example.com'], ['busy@example.com']]);
  expect(smtp.messages[1].to.text).toBe('ops@example.com');
});

test('a refusal that speaks of certificates is not taken for a fault of TLS', async () => {
  const picky = new SMTPServer({
    disabledCommands: ['STARTTLS', 'AUTH'],
    disableReverseLookup: true,
    closeTimeout: 1,
    onRcptTo: ({ address }, _session, done) => done(new Error(`No user ${address}`)),
  });
  await once(picky.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => new Promise((resolve) => picky.close(resolve)));
  const other = createMailer({ smtpUrl: `smtp://127.0.0.1:${picky.server.address().port}`, log });
  const error = await errorOf({ to: 'certificates@example.com' }, other).finally(other.close);
  expect(error).toMatchObject({ type: 'MAIL:REFUSED' });
});

test('a server that goes away while TLS is being started is an outage', async () => {
  const leaving = createServer((socket) => {
    const answers = ['250-hello\r\n250 STARTTLS\r\n', '220 go on\r\n'];
    socket.on('error', () => {}).write('220 ready\r\n');
    socket.on('data', () => (answers.length > 0 ? socket.write(answers.shift()) : socket.destroy()));
  });
  await once(leaving.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => leaving.close());
  const other = createMailer({ smtpUrl: `smtp://127.0.0.1:${leaving.address().port}`, log });
  expect(await errorOf({}, other).finally(other.close)).toBeInstanceOf(RetryLater);
});

test('a 4xx answer or a server that is away is an outage', async () => {
  for (const at of ['MAIL', 'RCPT', 'DATA']) {
    smtp.refuse(451, { at, times: 1 });
    expect(await errorOf({})).toBeInstanceOf(RetryLater);
  }
  await smtp.stop();
  expect(await errorOf({})).toBeInstanceOf(RetryLater);
  await smtp.start();
  await send({});
  expect(smtp.messages).toHaveLength(1);
});

test('a connection that is lost in the middle of an attachment is an outage', async () => {
  async function* endless() {
    yield 'x'.repeat(100_000);
    await smtp.stop();
    for (;;) yield 'x'.repeat(100_000);
  }
  const content = Readable.from(endless());
  expect(await errorOf({ attachments: [{ content }] })).toBeInstanceOf(RetryLater);
  expect(content.destroyed).toBe(true);
  await smtp.start();
});

test("wrong settings are the job's error, and show no password", async () => {
  const strict = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 1,
    onAuth: (_auth, _session, done) => done(new Error('Wrong password')),
  }).on('error', () => {});
  await once(strict.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => new Promise((resolve) => strict.close(resolve)));
  const host = `127.0.0.1:${strict.server.address().port}`;

  const urls = [`smtp://me:s3cret@${host}`, `smtp://${host}`, `smtps://me:s3cret@${host}`, `me:s3cret@${host}`];
  for (const smtpUrl of [...urls, undefined]) {
    const other = createMailer({ smtpUrl, log });
    const error = await errorOf({}, other).finally(other.close);
    expect(error, smtpUrl).toBeInstanceOf(JobError);
    expect(error.message).toMatch('SMTP_URL');
    expect(error.message).not.toMatch('s3cret');
  }
  smtp.refuse(553, { at: 'MAIL' });
  expect((await errorOf({})).message).toMatch('Check MAIL_FROM');
});

test('a record cannot make a mail read a file, but a job can ask for one', async () => {
  const path = join(folder, 'private.txt');
  await writeFile(path, 'private');
  for (const message of [
    { text: { path } },
    { html: { href: `http://127.0.0.1:${smtp.port}` } },
    { attachments: [{ content: { path } }] },
    { attachments: [{ content: { path } }], disableFileAccess: false },
    { attachments: [{ path }] },
  ]) {
    expect(await errorOf(message)).toMatchObject({ type: 'MAIL:BAD_CONTENT' });
  }
  await send({ text: path, attachments: [{ filename: path, content: path }] });
  await send({ attachments: [{ path }], disableFileAccess: false });
  expect(smtp.messages.map((mail) => String(mail.attachments[0].content))).toEqual([path, 'private']);
});

test("an attachment's error rejects the send unchanged, and no mail arrives", async () => {
  const lost = Object.assign(new Error('The ledger went away'), { code: 'ECONNRESET' });
  async function* breaks() {
    yield 'a,b\n';
    throw lost;
  }
  expect(await errorOf({ attachments: [{ content: Readable.from(breaks()) }] })).toBe(lost);
  expect(classify(lost)).toBe('outage');
  const missing = createReadStream(join(folder, 'missing.csv'));
  expect(await errorOf({ attachments: [{ content: missing }] })).toMatchObject({ code: 'ENOENT' });
  expect(smtp.messages).toEqual([]);
});

test('the outbox keeps one file for a repeated mail, and logs where', async () => {
  const outbox = join(folder, 'outbox');
  const lines = [];
  const writer = createMailer({
    outbox: { store: folderStore, folder: outbox },
    log: pino({}, { write: (line) => lines.push(JSON.parse(line).msg) }),
  });
  await send({ text: 'First' }, writer);
  await send({ text: 'Again' }, writer);
  await send({ messageId: '<../../x@y>' }, writer);

  const path = join(outbox, 'run-1@rowmill.eml');
  expect((await readdir(outbox)).sort()).toEqual(['..%2F..%2Fx@y.eml', 'run-1@rowmill.eml']);
  expect((await simpleParser(await readFile(path))).text.trim()).toBe('Again');
  expect(lines[0]).toBe(`Mail written to ${path}`);
});
