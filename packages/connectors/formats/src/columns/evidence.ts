import type { BoundColumn, Cells } from '../table/layout.ts';
import { trim, withoutFormula } from './cells.ts';
import type { Question } from './questions.ts';

export interface Sample {
  cells: Cells;
  line?: number;
}

/** A cell that does not mean the same under every answer. */
export interface Clue {
  column: BoundColumn;
  text: string;
  line: number | undefined;
  meanings: Record<string, unknown>;
  /** How many cells of the column are ambiguous in the same way. */
  count: number;
}

/** A cell's text as its column's reader sees it: trimmed, and empty for a null. */
export function textOfCell({ cells }: Sample, { at, nulls }: BoundColumn): string {
  const text = withoutFormula(trim(cells[at] ?? ''));
  return nulls?.includes(text) ? '' : text;
}

/** Collects the clues that some columns give to a question. One clue of each kind is kept, so memory is bounded. */
export class Evidence {
  readonly question: Question;
  readonly columns: BoundColumn[];
  private readonly answers: string[];
  /** For each answer, how many rows contradict that answer. */
  private readonly misfits: number[];
  private readonly kinds = new Map<string, Clue>();

  constructor(question: Question, columns: BoundColumn[]) {
    this.question = question;
    this.columns = columns;
    this.answers = Object.keys(question.words);
    this.misfits = this.answers.map(() => 0);
  }

  add(rows: readonly Sample[]): this {
    for (const row of rows) {
      const clues = this.columns.flatMap((column) => this.note(column, textOfCell(row, column), row.line) ?? []);
      this.answers.forEach((answer, at) => {
        if (clues.some((clue) => !fits(clue, answer))) this.misfits[at] = (this.misfits[at] as number) + 1;
      });
    }
    return this;
  }

  get clues(): Clue[] {
    return [...this.kinds.values()];
  }

  /** The answers that fit the most rows. */
  get best(): string[] {
    return this.answers.filter((_, at) => this.misfits[at] === Math.min(...this.misfits));
  }

  /** The clues on which the best answers disagree. */
  get disputes(): Clue[] {
    const { best } = this;
    return this.clues.filter(({ meanings }) => new Set(best.map((answer) => meanings[answer])).size > 1);
  }

  /** A cell that `answer` would change, in a column whose other cells support a different answer. */
  findDissent(answer: string): { clue: Clue; rival: string } | undefined {
    for (const own of groupByColumn(this.clues)) {
      const support = (other: string) => own.reduce((sum, clue) => sum + (fits(clue, other) ? clue.count : 0), 0);
      for (const rival of this.answers.filter((other) => support(other) > support(answer))) {
        const clue = own.find(
          (clue) => fits(clue, answer) && fits(clue, rival) && clue.meanings[answer] !== clue.meanings[rival],
        );
        if (clue && !clue.column[this.question.key]) return { clue, rival };
      }
    }
    return undefined;
  }

  private note(column: BoundColumn, text: string, line: number | undefined): Clue | undefined {
    const meanings = this.question.meanings(text, column);
    const values = this.answers.map((answer) => meanings[answer]);
    if (values.every((value) => value === values[0])) return undefined;
    const pattern = values.map((value) => (value === undefined ? '-' : values.indexOf(value)));
    const kind = `${column.at} ${pattern} ${text.includes(',')}`;
    const clue = this.kinds.get(kind) ?? { column, text, line, meanings, count: 0 };
    clue.count++;
    this.kinds.set(kind, clue);
    return clue;
  }
}

export function fits({ meanings }: Clue, answer: string): boolean {
  return meanings[answer] !== undefined;
}

function groupByColumn(clues: Clue[]): Iterable<Clue[]> {
  const groups = new Map<BoundColumn, Clue[]>();
  for (const clue of clues) groups.set(clue.column, [...(groups.get(clue.column) ?? []), clue]);
  return groups.values();
}
