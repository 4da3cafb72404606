import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { ROOT } from '../../scripts/build/files.js';
import { onExit } from '../support/on-exit.ts';
import { createFolder } from '../support/processes.ts';
import { createDatabase, freePort, redisUrl } from '../support/servers.ts';
import { readCompose, readStages } from './files.ts';

const run = promisify(execFile);

/**
 * docker-compose.yml without Docker. The Dockerfile's build stage runs in a folder, and each service's command runs
 * as a process with that service's settings. Only places differ: paths, ports, and the addresses of the servers.
 * `variables` stands for the `.env` file.
 */
export async function buildStack(variables, smtpUrl) {
  const [build, image] = readStages();
  const { services } = readCompose(variables);
  const installation = createFolder();
  await runBuildStage(build, installation);

  const servers = { postgres: await createDatabase(), redis: redisUrl(), mailpit: smtpUrl };
  const namedVolumes = createFolder();
  const imageSettings = Object.fromEntries(image('ENV').flatMap((pairs) => pairs.map((pair) => pair.split('='))));

  /** One container's worth. Resolves once the service's own health check has passed. */
  async function up(name) {
    const { command, environment, env_file, healthcheck, volumes = [] } = services[name];
    const port = await freePort();
    const places = { '/opt/rowmill': installation, '/tmp': createFolder(), '/files': createFolder() };
    for (const [source, target] of volumes.map((volume) => volume.split(':'))) {
      places[target] = resolve(/^[./]/.test(source) ? ROOT : namedVolumes, source);
      mkdirSync(places[target], { recursive: true });
    }
    const localize = (text) =>
      (URL.canParse(text) && servers[new URL(text).hostname]) ||
      text
        .replace(/\b3000\b/, port)
        .replace(new RegExp(`^(${Object.keys(places).join('|')})`), (path) => places[path])
        .replace('$PATH', () => `${dirname(process.execPath)}:/usr/bin:/bin`);

    const settings = Object.entries({ ...imageSettings, ...(env_file && variables), ...environment });
    const env = Object.fromEntries(settings.map(([key, value]) => [key, localize(value)]));
    const options = { env, cwd: localize(image('WORKDIR')[0][0]) };
    const exec = ([program, ...args]) => run(program, args.map(localize), options);

    const child = spawn(command[0], command.slice(1).map(localize), options);
    const forget = onExit(() => child.kill('SIGKILL'));
    const ended = once(child, 'close').finally(forget);
    let output = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));

    const url = `http://127.0.0.1:${port}`;
    while (!(await fetch(`${url}/readyz`).catch(() => {}))?.ok) {
      if (child.exitCode !== null) throw new Error(`${name} ended with status ${child.exitCode}:\n${output}`);
      await new Promise((wake) => setTimeout(wake, 100));
    }
    await exec(healthcheck.test.slice(1));

    async function stop() {
      child.kill('SIGTERM');
      return (await ended)[0];
    }
    return { url, pid: child.pid, exec, stop, output: () => output };
  }
  return { up, databaseUrl: servers.postgres };
}

async function runBuildStage(stage, installation) {
  const cwd = createFolder();
  for (const words of stage('COPY')) {
    const target = words.at(-1);
    for (const source of words.slice(0, -1)) {
      const to = join(cwd, target, target.endsWith('/') ? basename(source) : '');
      cpSync(join(ROOT, source), to, { recursive: true, filter: (path) => basename(path) !== 'node_modules' });
    }
  }
  for (const words of stage('RUN')) {
    await run('sh', ['-c', words.join(' ').replace('/opt/rowmill', installation)], { cwd });
  }
}
