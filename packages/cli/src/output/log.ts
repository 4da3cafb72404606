import { createRequire } from 'node:module';
import { redactJson } from '@rowmill/core';
import { type Logger, pino } from 'pino';
import { harmless, note, painterFor } from './terminal.ts';

const WARN = 40;
const ERROR = 50;

/**
 * `one-run` is readable too, but does not name the job and the run on every line. `dry-run` also leaves out the
 * engine's news of the run, which would pass for that of a real one.
 */
type Format = 'json' | 'readable' | 'one-run' | 'dry-run';

const NEWS = ['loading', 'loaded', 'step finished', 'run ended', 'run paused'];

/** Logs go to standard error, for people to read or as JSON lines. */
export function createLog(level: string, format: Format): Logger {
  const wholeStacks = level === 'debug' || level === 'trace';
  return pino(
    { level, hooks: { streamWrite: redactJson } },
    format === 'json' ? process.stderr : { write: readableWriter(format, wholeStacks) },
  );
}

function readableWriter(format: Format, wholeStacks: boolean): (line: string) => void {
  const paint = painterFor(process.stderr);
  let prettify: ((entry: unknown) => string) | undefined;
  return (line) => {
    const entry = JSON.parse(line);
    if (format === 'dry-run' && NEWS.includes(entry.msg)) return;
    prettify ??= loadPrettifier(format);
    const error = wholeStacks ? '' : takeError(entry);
    const style = entry.level >= ERROR ? 'red' : entry.level >= WARN ? 'yellow' : 'dim';
    note(paint(style, harmless(prettify(entry).trimEnd() + error)));
  };
}

/** Most verbs log nothing, and need not load pino-pretty. */
function loadPrettifier(format: Format): (entry: unknown) => string {
  const { prettyFactory }: typeof import('pino-pretty') = createRequire(import.meta.url)('pino-pretty');
  const ignore = `pid,hostname${format === 'readable' ? '' : ',job,run'}`;
  return prettyFactory({ colorize: false, singleLine: true, translateTime: 'SYS:HH:MM:ss', ignore });
}

/** Removes the error from a log entry, and returns it as one line with its location in the user's code. */
function takeError(entry: { error?: { type?: unknown; message?: unknown; stack?: unknown }; stack?: unknown }): string {
  const { type, message, stack = entry.stack } = entry.error ?? {};
  if (typeof type !== 'string' || typeof message !== 'string') return '';
  entry.error = undefined;
  entry.stack = undefined;

  const ownFolder = new URL('.', import.meta.url).href;
  const places = [...String(stack).matchAll(/^\s+at (?:.*?\(|async )?(.+?:\d+):\d+\)?$/gm)].map(
    ([, place = '']) => place,
  );
  const place = places.find((each) => !each.startsWith(ownFolder) && !/^node:|node_modules/.test(each));
  return `\n    ${type}: ${message}${place ? ` (${place})` : ''}`;
}
