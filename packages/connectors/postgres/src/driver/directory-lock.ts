import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, readdir, realpath, rm, symlink } from 'node:fs/promises';
import { connect, createServer, type Server } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { UserError } from '@rowmill/core';

type Unlock = () => Promise<void>;

const ATTEMPTS = 4;

/**
 * Keeps other processes out of the directory. The lock is a listening socket, because the kernel ends that with its
 * process and answers for it while the event loop is blocked. A lock that expires does neither.
 */
export async function lockDirectory(directory: string): Promise<Unlock> {
  const folder = resolve(directory, 'lock');
  await mkdir(folder, { recursive: true });
  for (let attempt = 1; ; attempt++) {
    const outcome = await (process.platform === 'win32' ? claimPipe(folder) : claimSocket(folder));
    if ('unlock' in outcome) return outcome.unlock;
    if (attempt === ATTEMPTS) {
      throw new UserError(
        'conflict',
        `The embedded database in ${directory} is in use by ${outcome.holder}, and takes one process at a time. ` +
          'Wait for that one or stop it. To share a database between processes, set DATABASE_URL or ROWMILL_LEDGER_URL to a Postgres.',
      );
    }
    // Two processes that start together both step back.
    await setTimeout(Math.random() * 100);
  }
}

type Outcome = { unlock: Unlock } | { holder: string };

/** Each process puts up its own socket and then looks for others, so at most one finds itself alone. */
async function claimSocket(folder: string): Promise<Outcome> {
  const id = randomBytes(4).toString('hex');
  const own = `${process.pid}-${id}`;
  // A socket's path is limited to about a hundred bytes.
  const shortcut = join(tmpdir(), `rowmill-${id}`);
  await symlink(folder, shortcut);
  try {
    const server = await listen(join(shortcut, own));
    const unlock = async () => {
      server.close();
      await rm(join(folder, own), { force: true });
    };
    for (const other of await readdir(folder)) {
      if (other === own) continue;
      if (await answers(join(shortcut, other))) {
        await unlock();
        return { holder: `process ${Number.parseInt(other, 10)}` };
      }
      await rm(join(folder, other), { force: true });
    }
    return { unlock };
  } finally {
    await rm(shortcut);
  }
}

async function claimPipe(folder: string): Promise<Outcome> {
  const name = createHash('sha256').update(await realpath(folder));
  return listen(`\\\\.\\pipe\\rowmill-${name.digest('hex')}`).then(
    (server) => ({ unlock: async () => void server.close() }),
    () => ({ holder: 'another process' }),
  );
}

async function listen(path: string): Promise<Server> {
  const server = createServer((socket) => socket.destroy());
  await once(server.listen(path), 'listening');
  return server.unref();
}

async function answers(path: string): Promise<boolean> {
  const socket = connect(path);
  return once(socket, 'connect')
    .then(
      () => true,
      ({ code }) => !['ECONNREFUSED', 'ENOENT', 'ENOTSOCK'].includes(code),
    )
    .finally(() => socket.destroy());
}
