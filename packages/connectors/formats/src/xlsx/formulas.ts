import type { Refuse } from '../problems.ts';

const REMEDY = 'Open the workbook in a spreadsheet, have it calculate, and save it.';

/** Refuses a sheet whose formulas have no results. */
export interface FormulaCheck {
  see(result: string | undefined, column: number, line: number): void;
  finish(): void;
}

/**
 * Programs that cannot calculate store nothing, or else store 0 and ask for a calculation on opening. Some that can
 * calculate ask for one too, so a 0 is believed where another formula in its column has a different result.
 */
export function formulaCheck(wantsCalculation: boolean, refuse: Refuse): FormulaCheck {
  const firstBlanks = new Map<number, number>();
  const calculated = new Set<number>();
  return {
    see(result, column, line) {
      if (result === undefined) throw refuse(`a formula here has no stored result. ${REMEDY}`, line);
      if (Number(result) !== 0) calculated.add(column);
      else if (wantsCalculation && !firstBlanks.has(column)) firstBlanks.set(column, line);
    },
    finish() {
      const line = [...firstBlanks].find(([column]) => !calculated.has(column))?.[1];
      if (line)
        throw refuse(`a formula here has never been calculated, so its stored result is not real. ${REMEDY}`, line);
    },
  };
}
