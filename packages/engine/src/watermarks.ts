import {
  BEGINNING,
  givenParams,
  hasParams,
  paramTexts,
  quote,
  type ScopeParams,
  suggestNearest,
  UserError,
} from '@rowmill/core';
import { insertWatermark, inTransaction, resetWatermark, selectWatermarks, type WatermarkRow } from '@rowmill/ledger';
import type { Engine } from './engine.ts';

/** One of a job's watermarks, as the command shows it. */
export interface WatermarkView {
  params: ScopeParams;
  /** The highest value that a successful run has read, or that was set since. */
  watermark: string | null;
}

const NUMBER = /^-?\d+(\.\d+)?$/;
const ISO_TIME = /^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d(:?\d\d)?)?)?$/;

/** The job's watermarks that match these parameters, or all of them if none is given. */
export async function findWatermarks(engine: Engine, job: string, given: ScopeParams = {}): Promise<WatermarkView[]> {
  const all = await selectWatermarks(engine.database, job);
  return (Object.keys(given).length === 0 ? all : select(all, given)).map(viewOf);
}

/** Makes the next run with these parameters read every row from `value` on, even again. `'none'` is all rows. */
export async function setWatermark(
  { database, log }: Engine,
  job: string,
  value: string,
  given: ScopeParams = {},
): Promise<WatermarkView> {
  const stored = parseValue(value);
  const all = await selectWatermarks(database, job);
  const [row, ...others] = select(all, given);
  if (row && others.length > 0) {
    const choices = [row, ...others].map((each) => describeParams(viewOf(each).params));
    throw new UserError(
      'invalid',
      `Job "${job}" has ${choices.length} watermarks: ${choices.slice(0, 5).join('; ')}${choices.length > 5 ? '; and so on' : ''}. ` +
        'Say with --param which one to set.',
    );
  }

  const known = [...new Set(all.flatMap(({ params }) => Object.keys(params ?? {})))];
  const unknown = all.some(({ params }) => params) && Object.keys(given).find((name) => !known.includes(name));
  if (unknown) log.warn(`No watermark of "${job}" has depended on "${unknown}".${suggestNearest(unknown, known)}`);
  if (row) {
    await inTransaction(database, (tx) => resetWatermark(tx, row.id, stored));
    if (all.length > 1) log.info(`Set the watermark for ${describeParams(viewOf(row).params)}, and no other.`);
    return viewOf({ ...row, value: stored });
  }
  const meantFor = Object.keys(given).length > 0 ? given : undefined;
  const firstRun = meantFor ? `the first run with ${describeParams(given)}` : 'the first run, whatever its parameters';
  log.warn(`Job "${job}" had no such watermark. This one waits for ${firstRun}.`);
  return viewOf(await insertWatermark(database, job, stored, meantFor));
}

export function describeParams(params: ScopeParams): string {
  const pairs = Object.entries(params).map(([name, text]) => `${name}=${text}`);
  return pairs.join(' ') || 'no parameters';
}

function parseValue(value: string): string {
  if (value === 'none') return BEGINNING;
  if (NUMBER.test(value) || (ISO_TIME.test(value) && !Number.isNaN(Date.parse(value.slice(0, 10))))) return value;
  throw new UserError(
    'invalid',
    `A watermark is a number, an ISO date or time such as 2030-04-03T12:00:00Z, or none, but is ${quote(value)}.`,
  );
}

/** Prefers an exact match, then watermarks with more parameters than were given, then those with fewer. */
function select(all: WatermarkRow[], given: ScopeParams): WatermarkRow[] {
  const including = all.filter((row) => hasParams(viewOf(row).params, given));
  const exact = including.filter((row) => hasParams(given, viewOf(row).params));
  if (including.length > 0) return exact.length > 0 ? exact : including;
  // A watermark with a null parameter is excluded: one of the given names may be a misspelling of that parameter.
  return all.filter(({ params }) => params && !Object.values(params).includes(null) && hasParams(given, params));
}

function viewOf({ params, meantFor, value }: WatermarkRow): WatermarkView {
  return { params: givenParams(params ?? paramTexts(meantFor ?? {})), watermark: value === BEGINNING ? null : value };
}
