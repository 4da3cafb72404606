import { createHash } from 'node:crypto';
import { stat } from 'node:fs/promises';
import { type InputOptions, readFile, toSubmission } from '@rowmill/app';
import type { Submission } from '@rowmill/engine';

const STANDARD_INPUT = '-';

/** What the flags of `run`, `import` and `submit` say of the input. */
export type InputFlags = Pick<InputOptions, 'encoding' | 'reading'>;

export function openInput(
  path: string | undefined,
  { encoding, reading }: InputFlags,
): Promise<Submission | undefined> {
  return toSubmission(path === STANDARD_INPUT ? process.stdin : path, { encoding, reading }, 'command');
}

/** False for a pipe, which can be read only once. */
export async function isFile(path: string): Promise<boolean> {
  return path !== STANDARD_INPUT && (await stat(path)).isFile();
}

/** Whether a plain file has the ids of a rejects file, which keep each of its rows from being written twice. */
export async function hasFailureIds(path: string): Promise<boolean> {
  if (await isFile(path)) for await (const start of readFile(path)) return Buffer.from(start).includes('_rowmill_id');
  return false;
}

/** A hash of the call's options and input, which identifies a repeated call. Undefined if the input is a pipe. */
export async function fingerprintOf(path: string | undefined, call: unknown): Promise<string | undefined> {
  const hash = createHash('sha256').update(`${JSON.stringify(call)}\n`);
  if (path !== undefined) {
    if (!(await isFile(path))) return undefined;
    for await (const chunk of readFile(path)) hash.update(chunk);
  }
  return hash.digest('hex');
}
