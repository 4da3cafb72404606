import type { PassedOver } from '@rowmill/core';
import { table } from './table.ts';
import { oneLine, type Paint } from './terminal.ts';
import { count } from './wording.ts';

export function passedOverTable(passedOver: PassedOver | null, paint: Paint): string {
  if (!passedOver) return '';
  const { total, lines } = passedOver;
  const columns = [{ title: 'Line', right: true }, { title: 'Why' }, { title: 'Text' }];
  const rows = lines.map(({ line, reason, text }) => [String(line), reason, text]);
  const more = total > rows.length ? `\nand ${count(total - rows.length)} more` : '';
  const listed = `Passed over ${count(total)} row${total === 1 ? '' : 's'}:\n${table(columns, rows, paint)}${more}`;
  const unnamed = (passedOver.columns ?? []).map(
    ({ column, line, text }) =>
      `Column ${column} has no name, and was not loaded. Line ${line} has "${oneLine(text)}" in it.`,
  );
  return [...(total > 0 ? [listed] : []), ...unnamed].join('\n');
}
