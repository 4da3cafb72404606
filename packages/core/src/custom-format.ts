import { aFunction, aName } from './builder/options.ts';
import { type ErrorSummary, summarize } from './classify.ts';
import { JobError, RecordError } from './errors.ts';
import type { Decoder, Format, Layout, Rows, Slice } from './format.ts';
import { inputSource, type Source } from './source.ts';
import { copyValue } from './values.ts';

/** The stored name has a prefix and the format's own layout is nested, so neither can be taken for a built-in one. */
interface CustomLayout extends Layout {
  own: unknown;
}

const PREFIX = 'custom:';

/** Whether only a process with the job's code can decode the run's slices. */
export function isCustom(layout: Pick<Layout, 'format'>): boolean {
  return layout.format.startsWith(PREFIX);
}

/** The source that reads a run's input in a format of your own. `.from` calls it, and so does a source that wraps one. */
export function sourceOf<Payload>(format: Format<Payload>, where = 'sourceOf'): Source<Payload> {
  const name = PREFIX + aName(format.name, `${where}: the format's name`);
  for (const method of ['cut', 'decoder'] as const) aFunction(format[method], `${where}: the format's ${method}`);
  const custom: Format<unknown, CustomLayout> = {
    kind: 'format',
    name,
    async cut(input, context) {
      const { layout, slices } = await format.cut(input, context);
      return { layout: { format: name, own: layout }, slices };
    },
    decoder: ({ own }) => guarded(format, own),
    relayout: (layout, raws) =>
      format.relayout && layout.format === name ? { ...layout, own: format.relayout(layout.own, raws) } : layout,
  };
  return { ...inputSource<Payload>(custom, format.name), format: custom };
}

/** A decoder that throws or miscounts has a bug. That pauses the run, where going on would lose or double records. */
function guarded(format: Format, layout: unknown): Decoder {
  let decoder: Decoder | undefined;
  function call<T>(use: (decoder: Decoder) => T): T {
    try {
      decoder ??= format.decoder(layout);
      return use(decoder);
    } catch (error) {
      throw new JobError(`The format "${format.name}" failed to decode: ${summarize(error).message}`, { cause: error });
    }
  }
  return {
    decode: (slice) =>
      call((decoder) => {
        const rows = decoder.decode(slice);
        if (rows.payloads.length === slice.count) return rows;
        throw new Error(`a slice with a count of ${slice.count} gave ${rows.payloads.length} records.`);
      }),
    reread: (raws) => call((decoder) => decoder.reread(raws)),
    input: (raw) => call((decoder) => decoder.input(raw)),
  };
}

/**
 * Makes a decoder from two functions. `split` gives each record of a slice in its raw form, such as its text. `parse`
 * gives a raw form's payload, or throws a `RecordError` to fail that record. Each record counts as one line.
 */
export function decoderOf<Raw, Payload>(
  split: (slice: Slice) => Raw[],
  parse: (raw: Raw) => Payload,
): Decoder<Payload> {
  function reread(raws: readonly unknown[]): Pick<Rows<Payload>, 'payloads' | 'unreadable'> {
    const unreadable = new Map<number, ErrorSummary>();
    const payloads = raws.map((raw, position) => {
      try {
        return parse(copyValue(raw) as Raw);
      } catch (error) {
        if (!(error instanceof RecordError)) throw error;
        unreadable.set(position, summarize(error));
        return copyValue(raw) as Payload;
      }
    });
    return { payloads, unreadable };
  }
  return {
    decode(slice) {
      const raws = split(slice);
      return { ...reread(raws), raw: (at) => raws[at], line: (at) => slice.line && slice.line + at };
    },
    reread,
    input: (raw) => reread([raw]).payloads[0],
  };
}
