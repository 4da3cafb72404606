import { count, plural } from '../lib/format.js';
import { html } from '../lib/html.js';
import { Panel } from '../parts/panel.js';

/** The rows of the input that are not records: titles, footers, comments and repeated headers. */
export function PassedOver({ total, lines, columns = [] }) {
  const row = ({ line, reason, text }) => html`
    <div key=${`${line} ${reason}`} class="error-row">
      <span>Line ${count(line)}</span>
      <span class="muted">${reason}</span>
      <small title=${text}>${text}</small>
    </div>
  `;
  const unnamed = columns.map(({ column, line, text }) => ({ line, reason: `column ${column} has no name`, text }));
  const shown = total > lines.length ? `${count(lines.length)} of ` : '';
  return html`
    <${Panel} title="Passed over" aside=${html`<span class="muted">${shown}${plural(total, 'row')}</span>`}>
      <div class="error-rows">${[...lines, ...unnamed].map(row)}</div>
    <//>
  `;
}
