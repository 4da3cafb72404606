import { text } from 'node:stream/consumers';
import { failuresCsv, job } from 'rowmill';
import { expect, test, vi } from 'vitest';
import { createFolder, runCommand } from '../support/command.ts';
import { startRowmill } from '../support/rowmill.ts';
import { createDatabase } from '../support/servers.ts';

function leak() {
  throw new Error('No answer from postgres://me:s3cret@db/shop or https://example.com/orders?page=2&api_key=s3cret');
}

test("a URL's secrets reach neither the log nor the report, from any phase", async () => {
  const jobs = {
    start: job('start').onStart(leak),
    step: job('step').step('call', (s) => s.tap(leak)),
    complete: job('complete').onComplete(leak),
  };
  const mill = await startRowmill('postgres', Object.values(jobs));
  for (const name of Object.keys(jobs)) {
    const report = JSON.stringify(await mill.run(name, [1]));
    expect(report).toContain('postgres://***@db/shop or https://example.com/orders?page=2&api_key=***');
  }
  const logged = () =>
    mill.logs.map((entry) => JSON.stringify(entry)).filter((line) => line.includes('secrets.test.ts'));
  await vi.waitFor(() => expect(logged()).toHaveLength(3));
  expect(JSON.stringify(mill.logs)).not.toContain('s3cret');
});

test('the failures CSV has no secret from an error', async () => {
  const calls = job('calls', { maxFailedRecords: -1 }).step('call', (s) =>
    s.tap(() => {
      throw new Error('Tried /a?key=s3cret&sig=s3cret then mysql://me:s3/cret@db then host=db password=s3cret');
    }),
  );
  const mill = await startRowmill('postgres', [calls]);
  const id = await mill.submit('calls', [{ n: 1 }]);
  await mill.wait(id);
  expect(await text(failuresCsv(await mill.failures(id)))).toContain(
    'Tried /a?key=***&sig=*** then mysql://***@db then host=db password=***',
  );
});

test("a handler's own log line has no secret", async () => {
  const cwd = createFolder({
    'job.ts': `import { job } from 'rowmill';
      export default job('one').from(() => []).onStart(({ log }) => log.warn({ from: 'x://me:s3/cret@db "a"' }, 'Tried pwd=s3cret'));`,
  });
  const { stderr } = await runCommand(['run', 'job.ts', '--json'], {
    cwd,
    env: { DATABASE_URL: await createDatabase() },
  });
  expect(stderr).toContain('Tried pwd=***');
  expect(stderr).toContain('x://***@db');
});
