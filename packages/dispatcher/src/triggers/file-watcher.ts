import { open } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { hasEnded, summarize } from '@rowmill/core';
import { submitRun } from '@rowmill/engine';
import { addTakenFile, findTakenFile, finishTakenFile } from '@rowmill/ledger';
import { deleteFile, isUnchanged, moveFile } from './file-disposal.ts';
import { type FileTrigger, type ListedFile, listFiles, versionOf } from './file-listing.ts';
import type { Look, TriggerHost } from './trigger.ts';

/** How long a file must keep its size and time, however often it is looked at. */
const QUIET_MILLIS = 2000;

/** What this process has seen of a path. It only saves work and log lines: the ledger knows what was taken. */
interface Sighting {
  version: string;
  since: number;
  /** `taken`: its run has yet to load it. `done`: there is nothing more to do or say. */
  state: 'new' | 'taken' | 'done';
  lastProblem?: string;
}

export function watchFiles(host: TriggerHost, trigger: FileTrigger): Look {
  let sightings = new Map<string, Sighting>();
  host.log.info(`Watching ${resolve(trigger.glob)}`);

  return async () => {
    const files = await listFiles(trigger);
    const now = performance.now();
    const before = sightings;
    sightings = new Map();
    for (const { path, version, unfit } of files) {
      const earlier = before.get(path);
      const isSame = earlier && (unfit || earlier.version === version);
      if (unfit && !earlier) host.log.info({ path }, `Passed over ${path}: ${unfit}.`);
      sightings.set(path, isSame ? earlier : { version, since: now, state: unfit ? 'done' : 'new' });
    }

    for (const file of files) {
      const sighting = sightings.get(file.path) as Sighting;
      if (host.signal.aborted || sighting.state === 'done' || now - sighting.since < QUIET_MILLIS) continue;
      try {
        sighting.state = await advance(host, trigger, file, sighting.state);
        // Should it come back before the next look, that is a new sighting.
        if (sighting.state === 'done' && !(await isUnchanged(file))) sightings.delete(file.path);
      } catch (error) {
        // One file that cannot be read or moved must not hold up the others.
        const { message } = summarize(error);
        const isNews = message !== sighting.lastProblem && !host.signal.aborted;
        if (isNews) host.log.warn({ path: file.path }, `${file.path} will be tried again: ${message}`);
        sighting.lastProblem = message;
      }
    }
    return trigger.pollInterval;
  };
}

async function advance(host: TriggerHost, trigger: FileTrigger, file: ListedFile, state: Sighting['state']) {
  const { engine, job, log } = host;
  const { path, version } = file;
  const taken = await findTakenFile(engine.database, job, version);
  if (!taken) return (await take(host, file)) ? 'taken' : 'new';

  const { runId, finished, status, loaded } = taken;
  if (finished || status === null) {
    const reason = `run ${runId} has taken a file with this path, size and time`;
    if (state === 'new') log.info({ path }, `Passed over ${path}: ${reason}.`);
    return 'done';
  }
  if (!loaded && !hasEnded(status)) return 'taken';

  const tx = await engine.database.begin();
  try {
    if (await finishTakenFile(tx, job, version)) {
      const folder = loaded
        ? trigger.moveTo
        : (trigger.failedTo ?? (status === 'skipped' ? trigger.moveTo : undefined));
      const movedTo = folder === undefined ? undefined : await moveFile(file, folder);
      if (movedTo) log.info({ path }, `Moved ${path} to ${movedTo}.`);
      else if (!loaded) log.warn({ path }, `${path} stays where it is: run ${runId} did not load it.`);
      else if (trigger.delete && (await deleteFile(file))) log.info({ path }, `Deleted ${path}.`);
    }
    await tx.commit();
  } finally {
    await tx.rollback();
  }
  return 'done';
}

/** False if the file has gone, as it has when another replica was quicker. */
async function take({ engine, job, log, signal }: TriggerHost, { path, version }: ListedFile): Promise<boolean> {
  const handle = await open(path).catch((error) => {
    if (error.code !== 'ENOENT') throw error;
  });
  if (!handle) return false;

  // A stream that ends in a throw leaves no run.
  const readUnchanged = async function* () {
    yield* handle.createReadStream({ autoClose: false, highWaterMark: 1024 * 1024, signal });
    const isSame = versionOf(path, await handle.stat({ bigint: true })) === version;
    if (!isSame) throw new Error('it changed while it was being read.');
  };
  try {
    // The key makes one run of it among replicas, and after a crash before the next line.
    const input = { bytes: readUnchanged(), name: basename(path) };
    const { id, repeated } = await submitRun(engine, {
      job,
      input,
      idempotencyKey: `file ${version}`,
      unattended: true,
    });
    await addTakenFile(engine.database, job, version, id);
    if (!repeated) log.info({ path, run: id }, `Took ${path} as run ${id}.`);
    return true;
  } finally {
    await handle.close();
  }
}
