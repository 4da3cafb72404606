// Small connectors that use only the public entry.
import { text } from 'node:stream/consumers';
import { decoderOf, RecordError } from 'rowmill/connector';

/** A line of names, then lines of numbers, all separated by bars. */
export function bars(name = 'bars', read = Number) {
  return {
    kind: 'format',
    name,
    async cut(input, { limits }) {
      const [header, ...lines] = (await text(input.open())).split('\n').filter(Boolean);
      async function* slices() {
        for (let at = 0; at < lines.length; at += limits.records) {
          const some = lines.slice(at, at + limits.records);
          yield { bytes: Buffer.from(some.join('\n')), count: some.length, line: at + 2 };
        }
      }
      return { layout: { names: header.split('|') }, slices: slices() };
    },
    decoder: ({ names }) =>
      decoderOf(
        ({ bytes }) => Buffer.from(bytes).toString().split('\n'),
        (line) => {
          const numbers = line.split('|').map((cell) => read(cell));
          if (numbers.some(Number.isNaN)) throw new RecordError('NOT_A_NUMBER', `${line} has more than numbers.`);
          return Object.fromEntries(names.map((name, at) => [name, numbers[at]]));
        },
      ),
  };
}

/** A store for `mem://` paths. */
export function memoryStore() {
  const files = new Map();
  let writes = 0;
  const isCurrent = ({ path, version }) => files.get(path)?.file.version === version;
  return {
    resolve: (path, name) => (name ? `${path.replace(/\/$/, '')}/${name}` : path),
    stat: async (path) => files.get(path)?.file,
    async list(glob) {
      const source = glob.replaceAll('.', '\\.').replace(/\*\*\/|\*/g, (stars) => (stars === '*' ? '[^/]*' : '(.*/)?'));
      return [...files.values()].map(({ file }) => file).filter(({ path }) => RegExp(`^${source}$`, 'i').test(path));
    },
    async *open(path, { start = 0, length = Infinity, version } = {}) {
      if (!files.has(path) || (version && !isCurrent({ path, version }))) throw new Error(`${path} has gone.`);
      yield files.get(path).bytes.subarray(start, start + length);
    },
    async write(path, content, { overwrite = true } = {}) {
      const chunks = [];
      for await (const chunk of content[Symbol.asyncIterator] ? content : [content]) chunks.push(Buffer.from(chunk));
      if (!overwrite && files.has(path)) return false;
      const bytes = Buffer.concat(chunks);
      files.set(path, { bytes, file: { path, size: bytes.length, modifiedAt: ++writes, version: String(writes) } });
      return true;
    },
    async move(from, target) {
      if (!isCurrent(from)) return 'changed';
      if (files.has(target)) return 'taken';
      const { bytes, file } = files.get(from.path);
      files.set(target, { bytes, file: { ...file, path: target } }).delete(from.path);
      return 'moved';
    },
    delete: async (file) => isCurrent(file) && files.delete(file.path),
  };
}

/** Starts a run for each of three events. `poll` gets the context, the last event that is done, and the next. */
export function counter(poll = advance) {
  return {
    kind: 'trigger',
    name: 'counter',
    start: (context) => async () => {
      const done = await context.state.get('done');
      if (done === '3') return 60_000;
      await poll(context, done, String(Number(done ?? 0) + 1));
      return 0;
    },
  };
}

async function advance({ submit, state }, done, next) {
  await submit({ idempotencyKey: `event ${next}`, input: { records: [{ event: next }] } });
  await state.set('done', done, next);
}
