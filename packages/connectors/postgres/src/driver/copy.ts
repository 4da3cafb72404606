import pg from 'pg';

const COPY_DATA = 0x64;
const COPY_DONE = Buffer.from([0x63, 0, 0, 0, 4]);

/**
 * Sends the data with the statement, where pg-copy-streams waits to be asked for it. That saves a round trip, and
 * PGlite cannot wait in the middle of a statement. A server that refuses the statement ignores the data.
 */
export function copyFrom(client: pg.Client, text: string, data: Uint8Array): Promise<number> {
  const header = Buffer.from([COPY_DATA, 0, 0, 0, 0]);
  header.writeInt32BE(data.length + 4, 1);
  return new Promise((resolve, reject) => {
    const query = new pg.Query(text, (error, result) => (error ? reject(error) : resolve(result.rowCount ?? 0)));
    client.query(
      Object.assign(query, {
        handleCopyInResponse() {},
        submit(connection: pg.Connection) {
          connection.query(text);
          for (const part of [header, data, COPY_DONE]) connection.stream.write(part);
        },
      }),
    );
  });
}

/** What begins a binary COPY, and then each row of one column: a count of columns and a length. */
const FILE_HEADER_BYTES = 19;
const ROW_HEADER_BYTES = 6;

/** The values of a query's one column, joined. Postgres sends a message for each row, and one to end with. */
export function copyBytesOut(client: pg.Client, query: string, length: number): Promise<Uint8Array> {
  const bytes = Buffer.allocUnsafe(length);
  let filled = 0;
  let header = FILE_HEADER_BYTES + ROW_HEADER_BYTES;
  return new Promise((resolve, reject) => {
    const copy = new pg.Query(`copy (${query}) to stdout (format binary)`, (error) =>
      error ? reject(error) : resolve(bytes.subarray(0, filled)),
    );
    client.query(
      Object.assign(copy, {
        handleCopyData({ chunk }: { chunk: Buffer }) {
          filled += chunk.subarray(header).copy(bytes, filled);
          header = ROW_HEADER_BYTES;
        },
      }),
    );
  });
}
