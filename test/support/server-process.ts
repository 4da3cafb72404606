import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { onExit } from './on-exit.ts';

/** A private server on a loopback port. It keeps its port and its files over a stop or a crash. */
export interface Server {
  readonly url: string;
  readonly port: number;
  readonly directory: string;
  pid(): number | undefined;
  start(): Promise<void>;
  /** An orderly shutdown. */
  stop(): Promise<void>;
  /** A crash: nothing is flushed or saved. */
  kill(): Promise<void>;
  restart(): Promise<void>;
  /** Ends the server and deletes its files. */
  remove(): Promise<void>;
}

export interface ServerRecipe {
  command: string;
  args(port: number): string[];
  url(port: number): string;
  directory: string;
  /** What the server prints once it takes connections. */
  ready: RegExp;
  signals: { stop: NodeJS.Signals; kill: NodeJS.Signals };
  env?: Record<string, string>;
  user?: { uid: number; gid: number };
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

export async function runServer(recipe: ServerRecipe): Promise<Server> {
  const { directory, signals } = recipe;
  let port = await freePort();
  let child: ChildProcess | undefined;

  async function start() {
    if (child) return;
    const started = spawn(recipe.command, recipe.args(port), {
      cwd: directory,
      env: { ...process.env, LC_ALL: 'C', ...recipe.env },
      ...recipe.user,
    });
    child = started.once('exit', () => {
      child = undefined;
    });
    await untilPrinted(started, recipe.ready);
  }

  async function end(signal: NodeJS.Signals) {
    if (!child) return;
    const exited = once(child, 'exit');
    child.kill(signal);
    await exited;
  }

  function cleanUp() {
    forget();
    child?.kill(signals.kill);
    rmSync(directory, { recursive: true, force: true, maxRetries: 5 });
  }

  const forget = onExit(cleanUp);
  await start().catch(async (error) => {
    // Another program can take a free port before the server does.
    if (!/already in use/i.test(error.message)) throw error;
    port = await freePort();
    await start();
  });
  return {
    url: recipe.url(port),
    port,
    directory,
    pid: () => child?.pid,
    start,
    stop: () => end(signals.stop),
    kill: () => end(signals.kill),
    restart: () => end(signals.stop).then(start),
    remove: () => end(signals.kill).then(cleanUp),
  };
}

function untilPrinted(child: ChildProcess, ready: RegExp): Promise<void> {
  return new Promise((resolve, reject) => {
    let output = '';
    const read = (chunk: Buffer) => {
      output = (output + chunk).slice(-4000);
      if (ready.test(output)) resolve();
    };
    child.stdout?.on('data', read);
    child.stderr?.on('data', read);
    child.once('error', reject);
    child.once('close', () => reject(new Error(`${child.spawnfile} ended before it was ready:\n${output}`)));
  });
}
