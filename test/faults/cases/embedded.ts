import { describe, expect, test } from 'vitest';
import { killEmbedded } from '../../chaos/embedded.ts';
import { spawnNode } from '../../support/processes.ts';
import { jobFile, PATIENT } from '../support.ts';
import { cli, embeddedFolder } from './bench.ts';

describe.concurrent('with no server', PATIENT, () => {
  test('a run that is killed again and again ends with every row once', async () => {
    const { problems, runs } = await killEmbedded({ cli, seed: 1, kills: 3 });
    expect(problems).toEqual([]);
    expect(runs).toBeGreaterThan(0);
  });

  test('a second process is refused, and is let in once the first has been killed', async () => {
    const cwd = await embeddedFolder({ 'job.js': jobFile(`job('idle')`) });
    const first = spawnNode([cli, 'serve', 'job.js', '--roles', 'worker'], { cwd });
    await first.waitFor(/Serving/);

    const second = await spawnNode([cli, 'run', 'job.js'], { cwd }).ended;
    expect(second.stderr).toContain(`is in use by process ${first.child.pid}, and takes one process at a time.`);
    expect(second.status).toBe(1);

    await first.stop('SIGKILL');
    expect(await spawnNode([cli, 'run', 'job.js'], { cwd }).ended).toMatchObject({ status: 0 });
  });
});
