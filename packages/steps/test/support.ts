import { toJob } from '../../core/src/index.ts';
import { aggregate, carrierOf, LiveRecord, runStep } from '../src/index.ts';

export const home = {
  runId: 'run',
  decoder: { reread: (raws) => ({ payloads: raws.map((n) => ({ n })) }) },
  firstVars: { expand: (vars) => vars ?? {}, shrink: (vars) => vars },
};

export function liveRecords(payloads, more = {}) {
  const carrier = carrierOf({ raw: (at) => at + 1, line: () => undefined, ...more }, home);
  return payloads.map((payload, at) => new LiveRecord(carrier, at, at + 1, payload));
}

/** A host with no database, whose clock moves only by `advance`. `undone` lists the scopes that were rolled back. */
export function fakeHost(given = {}) {
  let time = 0;
  const timers = new Set();
  const undone = [];
  const clock = {
    now: () => time,
    setTimeout: (fire, delay) => [...timers.add({ fire, at: time + delay })].at(-1),
    clearTimeout: (timer) => timers.delete(timer),
  };
  function advance(millis) {
    time += millis;
    for (const timer of timers) if (timer.at <= time && timers.delete(timer)) timer.fire();
  }
  function open(label) {
    const undo = (error) => {
      scope.closed = true;
      undone.push(scope.label);
      return { error };
    };
    const scope = { label, context: {}, touched: false, closed: false, keep() {}, undo };
    return scope;
  }
  return { open, clock, failuresLeft: Number.POSITIVE_INFINITY, advance, undone, ...given };
}

/** Takes records through the job's last step as a worker does, and gives the outcome. */
export async function throughStep(built, records, host = fakeHost(), given = {}) {
  const { steps } = toJob(built);
  const batch = { records, unreadable: [], step: steps.length - 1, stage: 'enter', verb: 0, attempt: 0, ...given };
  const result = await runStep(steps, batch, host);
  await aggregate(steps.at(-1), batch, result, host);
  return result.outcome;
}
