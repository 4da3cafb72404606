import { CR, LF, nextByte, type Scanner, SPACE } from '../input/cut.ts';
import { RECORD_TOO_LARGE } from '../limits.ts';
import type { Refuse } from '../problems.ts';

/** Every line that is not blank is a record. */
export function lineScanner(refuse: Refuse): Scanner {
  let bytes: Buffer = Buffer.alloc(0);
  let last = false;
  let started = false;
  let [nextLf, nextCr] = [-1, -1];
  const scanner: Scanner = {
    line: 1,
    isRecord: false,
    open(...given) {
      [bytes, last] = given;
      nextLf = nextCr = -1;
    },
    next(start) {
      if (nextLf < start) nextLf = bytes[start] === LF ? start : nextByte(bytes, LF, start);
      if (nextCr < start) nextCr = nextByte(bytes, CR, start);
      const end = Math.min(nextLf, nextCr);
      // A CR at the very end may be half of a CRLF.
      if (!last && end >= bytes.length - 1) return -1;
      let at = start;
      while (at < end && (bytes[at] as number) <= SPACE) at++;
      scanner.isRecord = at < end;
      if (scanner.isRecord && !started && /^[[{]\s*$/.test(bytes.toString('latin1', at, end))) {
        throw refuse('this is a JSON document that spans lines, not JSON Lines. Read it with json().', scanner.line);
      }
      started ||= scanner.isRecord;
      scanner.line++;
      return Math.min(end + (end === nextCr && end + 1 === nextLf ? 2 : 1), bytes.length);
    },
    tooLarge: (line) => refuse(`${RECORD_TOO_LARGE} If the file is one JSON document, read it with json().`, line),
  };
  return scanner;
}
