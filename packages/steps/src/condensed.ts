/**
 * Stands in for the payloads of some records, in a form that a sink can write as it is. Payloads that waited for the
 * database would outlive young collections, and cost more to collect than they did to make.
 */
export class Condensed<Form extends { bytes: Uint8Array } = { bytes: Uint8Array }> {
  readonly form: Form;
  readonly count: number;
  readonly #records: readonly { payload: unknown }[];
  readonly #expand: () => unknown[];

  /** It becomes the payload of each of the records. `expand` must give their payloads as they are now. */
  constructor(records: readonly { payload: unknown }[], form: Form, expand: () => unknown[]) {
    this.form = form;
    this.count = records.length;
    this.#records = records;
    this.#expand = expand;
    for (const record of records) record.payload = this;
  }

  /** Gives the records their payloads back. */
  restore(): void {
    const payloads = this.#expand();
    for (const [at, record] of this.#records.entries()) record.payload = payloads[at];
  }
}

export function payloadOf(record: { payload: unknown }): unknown {
  if (record.payload instanceof Condensed) record.payload.restore();
  return record.payload;
}
