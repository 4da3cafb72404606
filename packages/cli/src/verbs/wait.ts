import { UserError } from '@rowmill/core';
import { type Engine, reportOf, waitForRun } from '@rowmill/engine';
import type { OutputOptions } from '../output/json.ts';
import { showProgress } from '../output/progress.ts';
import { printOutcome } from '../output/report.ts';

/** `instead` names a call that processes the run itself. */
export function cannotWait(instead: string): UserError {
  return new UserError(
    'invalid',
    'The embedded database takes one process, so nobody could do the work while this one waits. ' +
      `Use ${instead}, or put the ledger on a Postgres with DATABASE_URL or ROWMILL_LEDGER_URL, and start "rowmill serve".`,
  );
}

/** `--wait`: shows the services' progress on a run, then its report. */
export async function waitAndReport(engine: Engine, id: string, options: OutputOptions): Promise<void> {
  const progress = showProgress();
  const view = await waitForRun(engine, id, { onProgress: progress.update }).finally(progress.end);
  printOutcome({ view, report: reportOf(view) }, options);
}
