import type { Interruption } from '@rowmill/steps';

/** Ends a task that got nowhere: its transaction is rolled back, and it waits as the trouble demands. */
export class Interrupted extends Error {
  readonly interruption: Interruption;

  constructor(interruption: Interruption) {
    super('The task was interrupted.');
    this.interruption = interruption;
  }
}
