import type { PassedOver, PassReason } from '@rowmill/core';

/** Counted for each reason, so that many comments do not hide a footer. */
const MOST_LISTED = 20;
export const SHOWN_CHARACTERS = 80;

/** Notes a row that is passed over. */
export type Pass = (reason: PassReason, line: number, text: string) => void;

/** For a first look at the rows, which are listed when they are cut. */
export const unlisted: Pass = () => {};

/** The list is whole once the last slice has been cut. */
export function listPassedOver(): { passedOver: PassedOver; pass: Pass } {
  const passedOver: PassedOver = { total: 0, lines: [] };
  const counts = new Map<PassReason, number>();
  const pass: Pass = (reason, line, text) => {
    const earlier = counts.get(reason) ?? 0;
    counts.set(reason, earlier + 1);
    passedOver.total++;
    if (earlier >= MOST_LISTED) return;
    const start = [...text.slice(0, 2 * SHOWN_CHARACTERS)].slice(0, SHOWN_CHARACTERS).join('');
    passedOver.lines.push({ line, reason, text: start });
    passedOver.lines.sort((a, b) => a.line - b.line);
  };
  return { passedOver, pass };
}
