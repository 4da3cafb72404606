import pg from 'pg';

const asText = (text: string): string => text;
export const UNPARSED = { getTypeParser: () => asText } as pg.CustomTypesConfig;

/** Short statements without parameters or rows, which go ahead of another. */
export interface Lead {
  statements: readonly string[];
  resolve(): void;
  reject(error: unknown): void;
}

export interface ExtendedQuery {
  text: string;
  name: string | undefined;
  values: unknown[];
  /** It has no name, and is what the connection parsed last. */
  repeated: boolean;
  lead: Lead | undefined;
}

/** The part of pg's `Query` that its types leave out. */
interface Query extends pg.Submittable {
  name: string | undefined;
  queryMode: 'extended';
  _result: pg.Result;
  _results: pg.Result;
  prepare(connection: pg.Connection): void;
  hasBeenParsed(connection: pg.Connection): boolean;
  handleCommandComplete(message: unknown, connection: pg.Connection): void;
}
const Query = pg.Query as unknown as new (text: string, values: unknown[], callback: unknown) => Query;

/** A name is cut after 63 bytes. */
export const MAX_LEAD_LENGTH = 63;

interface Prepared {
  /** Part of each statement's name, since pg remembers for ever which names it has prepared. */
  generation: number;
  /** Each is its own name. */
  leads: Set<string>;
}

const preparedBy = new WeakMap<pg.Connection, Prepared>();

function preparedIn(connection: pg.Connection): Prepared {
  const prepared = preparedBy.get(connection) ?? { generation: 0, leads: new Set<string>() };
  preparedBy.set(connection, prepared);
  return prepared;
}

/** For when the server no longer has the connection's prepared statements. */
export function forgetPrepared(connection: pg.Connection): void {
  preparedBy.set(connection, { generation: preparedIn(connection).generation + 1, leads: new Set() });
}

/** A lead shares the query's Sync message, so that the server answers for both in one write. */
class LedQuery extends Query {
  readonly #query: ExtendedQuery;
  readonly #prepared: Set<string>;
  #leadsDone = 0;

  constructor(query: ExtendedQuery, prepared: Prepared, callback: (error: unknown, result: never) => void) {
    // pg clones a config object, which takes longer than writing the query does.
    super(query.text, query.values, callback);
    this.name = query.name && `${query.name}_${prepared.generation}`;
    this.queryMode = 'extended';
    this._result = this._results = new pg.Result('array', UNPARSED as never);
    this.#query = query;
    this.#prepared = prepared.leads;
  }

  override prepare(connection: pg.Connection): void {
    for (const name of this.#query.lead?.statements ?? []) {
      if (!this.#prepared.has(name)) {
        // An earlier try may have been parsed and then have failed.
        connection.close({ type: 'S', name }, true);
        connection.parse({ name, text: name, types: [] }, true);
      }
      connection.bind({ statement: name }, true);
      connection.execute(null, true);
    }
    super.prepare(connection);
  }

  override hasBeenParsed(connection: pg.Connection): boolean {
    return this.#query.repeated || super.hasBeenParsed(connection);
  }

  override handleCommandComplete(message: { text: string }, connection: pg.Connection): void {
    const { lead } = this.#query;
    if (lead && this.#leadsDone < lead.statements.length) {
      this.#prepared.add(lead.statements[this.#leadsDone++] as string);
      if (this.#leadsDone === lead.statements.length) lead.resolve();
    } else {
      if (message.text === 'DEALLOCATE ALL') forgetPrepared(connection);
      super.handleCommandComplete(message, connection);
    }
  }
}

/** Gives the rows as lists of texts. If the lead fails, so does the query. */
export function sendExtended(client: pg.Client, query: ExtendedQuery): Promise<pg.QueryArrayResult<(string | null)[]>> {
  return new Promise((resolve, reject) => {
    client.query(
      new LedQuery(query, preparedIn(client.connection), (error, result) => {
        if (!error) return resolve(result);
        query.lead?.reject(error);
        reject(error);
      }),
    );
  });
}

/** The oids of the types that Postgres gives a statement's parameters. The statement does not run. */
export function describeParameters(client: pg.Client, text: string): Promise<number[]> {
  return new Promise((resolve, reject) => {
    let oids: number[] = [];
    const note = ({ dataTypeIDs }: { dataTypeIDs: number[] }) => {
      oids = dataTypeIDs;
    };
    const query = new Query(text, [], (error: unknown) => {
      client.connection.off('parameterDescription', note);
      return error ? reject(error) : resolve(oids);
    });
    query.queryMode = 'extended';
    query.prepare = (connection) => {
      connection.on('parameterDescription', note);
      connection.parse({ name: '', text, types: [] }, true);
      connection.describe({ type: 'S' }, true);
      connection.sync();
    };
    client.query(query);
  });
}
