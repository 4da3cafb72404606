/** Why a task's work was dropped when nothing was wrong with the work itself. */
export class Dropped extends Error {
  override name = 'AbortError';
}

/** Takes the answer of a statement that needs the task's lease, and drops the work if that was lost. */
export async function underLease(held: Promise<boolean>): Promise<void> {
  if (!(await held)) throw new Dropped('Another process has taken this work.');
}
