/**
 * `invalid`: a wrong call, setting or job file. `input`: input that cannot be read. `not-found`: no such run, job
 * or file. `conflict`: not possible in the present state. `unavailable`: a server cannot be reached.
 */
export type UserErrorKind = 'invalid' | 'input' | 'not-found' | 'conflict' | 'unavailable';

/** Something the user can put right. Its message is the whole story, so it is shown without a stack trace. */
export class UserError extends Error {
  override name = 'UserError';
  readonly kind: UserErrorKind;

  constructor(kind: UserErrorKind, message: string, options?: ErrorOptions) {
    super(message, options);
    this.kind = kind;
  }
}

/** A refusal that `force` lifts. Each risk is a whole sentence, and the caller's interface says how to accept them. */
export class ConsentNeeded extends UserError {
  readonly risks: readonly string[];

  constructor(risks: readonly string[]) {
    super('conflict', `${risks.join(' ')} To go ahead anyway, pass { force: true }.`);
    this.risks = risks;
  }
}
