import { JobError, mayPass, type QueryResult, type Receipt, type Receipts } from '@rowmill/core';

export type Execute = <Row>(text: string, values: readonly unknown[]) => Promise<QueryResult<Row>>;

export interface ReceiptDialect {
  /** Commits at once. */
  execute: Execute;
  /** Runs one statement and rolls it back. It waits a few seconds for a lock, and no longer. */
  rehearse(text: string, values: readonly unknown[]): Promise<void>;
  placeholder(position: number): string;
  isDuplicateKey(error: unknown): boolean;
  /** What follows the columns in `create table`. */
  tableOptions: string;
}

const COLUMNS =
  'id varchar(32) primary key, ledger varchar(32) not null, job varchar(255) not null, run varchar(32) not null';

/** The statement that a transaction runs last. */
export function receiptInsert(
  { id, ledger, job, run }: Receipt,
  placeholder: (position: number) => string,
): [string, string[]] {
  const values = [id, ledger, job, run];
  return [
    `insert into rowmill_receipts (id, ledger, job, run) values (${values.map((_, at) => placeholder(at + 1)).join(', ')})`,
    values,
  ];
}

export function receiptsOn({
  execute,
  rehearse,
  placeholder: $,
  isDuplicateKey,
  tableOptions,
}: ReceiptDialect): Receipts {
  const look = (): Promise<unknown> => execute('select id from rowmill_receipts where 1 = 0', []);
  const foreign = `rowmill_receipts where job = ${$(1)} and ledger <> ${$(2)}`;
  return {
    async ensure() {
      const create = `create table if not exists rowmill_receipts (${COLUMNS}) ${tableOptions}`.trim();
      try {
        // Creating needs the privilege even if the table is there, and can fail because another process was quicker.
        await look().catch(() => execute(create, []).catch((error) => look().catch(() => Promise.reject(error))));
      } catch (error) {
        if (mayPass(error)) throw error;
        throw new JobError(
          `Rowmill needs the table rowmill_receipts in this database, and cannot make or read it (${(error as Error).message}). ` +
            `Have someone run this, and grant select, insert and delete on it: ${create}`,
        );
      }
    },
    wasCommitted: (receipt) =>
      rehearse(...receiptInsert(receipt, $)).then(
        () => false,
        (error) => isDuplicateKey(error) || Promise.reject(error),
      ),
    has: async (id) => (await execute(`select id from rowmill_receipts where id = ${$(1)}`, [id])).rows.length > 0,
    findForeign: async ({ job, ledger }) =>
      (await execute<Receipt>(`select id, ledger, job, run from ${foreign} limit 1`, [job, ledger])).rows[0],
    deleteForeign: async ({ job, ledger }) => deleteWhere(foreign, [job, ledger]),
    deleteOthers: ({ job, ledger, run, id }) =>
      deleteWhere(`rowmill_receipts where job = ${$(1)} and ledger = ${$(2)} and run = ${$(3)} and id <> ${$(4)}`, [
        job,
        ledger,
        run,
        id,
      ]),
  };

  /** By id, because MySQL would lock every row that a scan meets, and wait for other jobs' open transactions. */
  async function deleteWhere(from: string, values: readonly unknown[]): Promise<void> {
    for (;;) {
      const ids = (await execute<{ id: string }>(`select id from ${from} limit 1000`, values)).rows.map(({ id }) => id);
      if (ids.length === 0) return;
      const { rowCount } = await execute(
        `delete from rowmill_receipts where id in (${ids.map((_, at) => $(at + 1)).join(', ')})`,
        ids,
      );
      if (rowCount === 0) return;
    }
  }
}
