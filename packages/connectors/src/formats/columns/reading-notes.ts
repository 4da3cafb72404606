import type { TableLayout } from '../table/layout.ts';
import { textOfCell } from './evidence.ts';
import { MARK, QUESTIONS } from './questions.ts';
import type { Reading } from './readings.ts';

/**
 * Failed records are too few to show how their file was read, and may even show the opposite. So what was inferred is
 * noted beside the error, in the rows that depend on it.
 */
export function readingNoter({
  format,
  columns = [],
  submitted = {},
}: TableLayout): (cells: readonly string[]) => string {
  const checks = columns.flatMap((column) => {
    const question = QUESTIONS.find(({ types }) => types.includes(column.type));
    // The job's own options will be there when the file comes back, but those of the submission may not.
    const wasSubmitted = (question === MARK ? submitted.decimalMark : submitted.dateOrder) !== undefined;
    if (!question || (column[question.key] && !column.inferred && !wasSubmitted)) return [];
    // A workbook's numbers are written with a point, unless its text has shown a comma.
    const answer = column[question.key] ?? (format === 'xlsx' && question === MARK ? '.' : undefined);
    if (!answer) return [];
    const depends = (cells: readonly string[]) => {
      const meanings = question.meanings(textOfCell({ cells }, column), column);
      return Object.values(meanings).some((meaning) => meaning !== undefined && meaning !== meanings[answer]);
    };
    return [{ note: ` (Read with ${question.words[answer]}.)`, depends }];
  });
  return (cells) => [...new Set(checks.filter(({ depends }) => depends(cells)).map(({ note }) => note))].join('');
}

/** What `readingNoter` noted in these error cells. */
export function readingIn(errors: readonly string[]): Reading {
  const notes = errors.map((error) => /(?: \(Read with [a-z ]+\.\)){1,2}$/.exec(error)?.[0] ?? '').join('');
  const noted = QUESTIONS.map(({ key, words }) => [
    key,
    Object.keys(words).find((answer) => notes.includes(`${words[answer]}.`)),
  ]);
  return Object.fromEntries(noted);
}
