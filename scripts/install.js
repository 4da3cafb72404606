import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './build/files.js';
import { findChromium, findMariadb, findPgBouncer, findProgram, findRedis } from './programs.js';
import { readJson, run } from './run.js';

/** Installs from the lockfile with the pinned pnpm, which npx fetches, unless that has been done. */
export function installDependencies() {
  const read = (path) => existsSync(join(ROOT, path)) && readFileSync(join(ROOT, path), 'utf8');
  if (read('node_modules/.pnpm/lock.yaml') === read('pnpm-lock.yaml')) return;

  const install = 'install --frozen-lockfile --ignore-scripts --prod=false --config.confirmModulesPurge=false';
  run(`npx --yes ${readJson('package.json').packageManager} ${install}`, [], { shell: true });
}

/** The tests compile a German locale for a server of their own. macOS has it ready. */
const findLocaleSources = () => process.platform === 'darwin' || existsSync('/usr/share/i18n/locales/de_DE');

const PROGRAMS = {
  Postgres: { find: () => findProgram('initdb'), apt: 'postgresql', dnf: 'postgresql-server', brew: 'postgresql@17' },
  MariaDB: { find: findMariadb, apt: 'mariadb-server', dnf: 'mariadb-server', brew: 'mariadb' },
  Locales: { find: findLocaleSources, apt: 'locales', dnf: 'glibc-locale-source' },
  PgBouncer: { find: findPgBouncer, apt: 'pgbouncer', dnf: 'pgbouncer', brew: 'pgbouncer' },
  OpenSSL: { find: () => findProgram('openssl'), apt: 'openssl', dnf: 'openssl', brew: 'openssl' },
  Redis: { find: findRedis, apt: 'redis-server', dnf: 'redis', brew: 'redis' },
  Chromium: { find: findChromium, apt: 'chromium', dnf: 'chromium', brew: 'chromium' },
};

const INSTALLERS = [
  { id: 'apt', program: 'apt-get', commands: ['apt-get update', 'apt-get install -y --no-install-recommends'] },
  { id: 'dnf', program: 'dnf', commands: ['dnf install -y'] },
  { id: 'brew', program: 'brew', commands: ['brew install'] },
];

/**
 * Installs what is missing from the system's packages. Where that would need a password, prints the command and exits.
 * @param {(keyof typeof PROGRAMS)[]} names
 */
export function installPrograms(names) {
  const missing = names.filter((name) => !PROGRAMS[name].find());
  if (missing.length === 0) return;

  const installer = INSTALLERS.find(({ program }) => findProgram(program));
  if (!installer) stop(`Not installed: ${missing.join(', ')}. Install from your system's packages, and try again.`);

  const needsSudo = installer.id !== 'brew' && process.getuid?.() !== 0;
  const commands = installer.commands.map((command) => (needsSudo ? `sudo ${command}` : command));
  const line = `${commands.join(' && ')} ${missing.map((name) => PROGRAMS[name][installer.id]).join(' ')}`;
  if (needsSudo && spawnSync('sudo', ['-n', 'true']).status !== 0) {
    stop(`Not installed: ${missing.join(', ')}. Run this, and try again:\n\n  ${line}\n`);
  }
  console.error(`Installing ${missing.join(', ')}: ${line}`);
  run(line, [], { shell: true, env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
}

function stop(message) {
  console.error(message);
  process.exit(1);
}
