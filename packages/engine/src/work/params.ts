import { describeIssues, findUnstorable, type Job, pack, suggestNearest, UserError, unpack } from '@rowmill/core';
import type { RunData } from '@rowmill/ledger';

type Params = Record<string, unknown>;

export interface CheckedParams {
  params: Params;
  /** The parameters do not fit the job's schema, so `params` is as submitted or as stored. */
  paramsError: UserError | undefined;
}

/**
 * A run's parameters as its handlers get them. What was stored as the run began comes first, so that a default such as
 * today's date is the same in every process. The schema makes the rest again: values that cannot be stored.
 */
export async function checkParams(job: Job, data: Pick<RunData, 'params' | 'checkedParams'>): Promise<CheckedParams> {
  const given = unpack<Params>(data.params);
  if (!job.params) return { params: given, paramsError: undefined };
  const stored = data.checkedParams && unpack<Params>(data.checkedParams);
  const asked = new Set<string>();
  const result = await job.params['~standard'].validate(notingReads(given, asked));

  const made = result.issues ? undefined : (result.value as Params);
  const isPlain = isPlainObject(made);
  const params = isPlain ? { ...made, ...stored } : (made ?? { ...given, ...stored });
  const problems = [
    // A retry has the parameters of a run that got past this check.
    ...(stored ? [] : describeUnknown(given, asked, result.issues ? undefined : isPlain ? made : {})),
    ...(result.issues ? [`${describeIssues(result.issues)}.`] : []),
  ];
  const message = `Job "${job.name}": the parameters do not fit. ${problems.join(' ')}`;
  return { params, paramsError: problems.length > 0 ? new UserError('invalid', message) : undefined };
}

/** The parameters to store, which are all that can be. */
export function packParams(params: Params): Uint8Array {
  const fields = isPlainObject(params) ? Object.entries(params) : [];
  return pack(
    Object.fromEntries(fields.filter(([name, value]) => name !== '__proto__' && !findUnstorable(value, name))),
  );
}

/** A Standard Schema does not list its fields, and most drop unknown ones in silence. But it has to look for its own. */
function notingReads(given: Params, asked: Set<string>): Params {
  function noted(name: string | symbol): string | symbol {
    if (typeof name === 'string') asked.add(name);
    return name;
  }
  return new Proxy(given, {
    get: (target, name) => Reflect.get(target, noted(name)),
    has: (target, name) => Reflect.has(target, noted(name)),
  });
}

function describeUnknown(given: Params, asked: Set<string>, made: Params | undefined): string[] {
  const known = [...asked].filter((name) => !(name in Object.prototype) && !['then', 'catch'].includes(name));
  if (known.length === 0 && !made) return [];
  return Object.keys(given)
    .filter((name) => !asked.has(name) && !(made && Object.hasOwn(made, name)))
    .map((name) => `There is no parameter "${name}".${suggestNearest(name, known)}`);
}

function isPlainObject(value: unknown): value is Params {
  return typeof value === 'object' && value !== null && [Object.prototype, null].includes(Object.getPrototypeOf(value));
}
