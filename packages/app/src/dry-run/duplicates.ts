import { ConsentNeeded, type Job, traitsOf } from '@rowmill/core';
import { newRunId, refuseIfCorrectedCopy, refuseIfDuplicate } from '@rowmill/engine';
import {
  hasSimilarInput,
  type InputDigests,
  insertInputHash,
  insertRun,
  jobRowOf,
  saveCheckedParamsHash,
  saveInputFacts,
} from '@rowmill/ledger';
import type { DryInput } from './input.ts';
import type { RealEngine, RealLedger } from './real-ledger.ts';
import type { DryRunResult } from './result.ts';

export interface Attempt {
  job: Job;
  input: DryInput | undefined;
  /** As the throwaway ledger has them. */
  digests: InputDigests | undefined;
  /** Undefined if the input has not been read to its end. */
  total: number | undefined;
  isRejects: boolean;
  /** `onStart` has deleted rows, so the job wants a whole input. */
  startDeleted: boolean;
  check?: ((real: RealEngine) => Promise<void>) | undefined;
}

type Verdict = Pick<DryRunResult, 'duplicate' | 'refusal'>;

/** Puts a real run's own questions to the real ledger, in a transaction that is rolled back. */
export async function askIfRefused(real: RealLedger, attempt: Attempt): Promise<Verdict> {
  const { job, input, digests, total, isRejects } = attempt;
  if (!real.connection || !input || !digests) return { duplicate: false, refusal: null };
  const size = input.size();
  const mayRepeat = size === 'small' || (await hasSimilarInput(real.connection, job.name, digests));
  // An input that cannot be unpacked has failed its load.
  const content = mayRepeat && size !== 'unknown' ? await input.digest().catch(() => undefined) : undefined;

  try {
    await real.trying(async (engine) => {
      const [tx, id, traits] = [engine.database, newRunId(), traitsOf(job)];
      await attempt.check?.(engine);
      await insertRun(tx, { id, job: jobRowOf(job), params: new Uint8Array() });
      await insertInputHash(tx, id, { content: content ?? id, params: digests.params });
      if (digests.checkedParams) await saveCheckedParamsHash(tx, id, digests.checkedParams);
      await saveInputFacts(tx, id, { firstRecords: digests.firstRecords ?? [], allClaimed: false, forced: false });
      await refuseIfDuplicate(tx, id, traits);
      if (!isRejects && !attempt.startDeleted)
        await refuseIfCorrectedCopy(tx, id, traits, { total: total ?? -1, isRejects });
    });
    return { duplicate: mayRepeat && size === 'unknown' ? null : false, refusal: null };
  } catch (error) {
    if (error instanceof ConsentNeeded) return { duplicate: true, refusal: error.risks.join('\n') };
    throw error;
  }
}
