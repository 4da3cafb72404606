import { percent } from '../lib/format.js';
import { html } from '../lib/html.js';
import { STATUSES } from '../lib/statuses.js';

const FAILED_ON_COMPLETE = { label: 'On Complete failed', tone: 'bad' };

export function StatusBadge({ run }) {
  const { label, tone, busy } =
    run.failedOnCompletePhase && run.status.startsWith('completed') ? FAILED_ON_COMPLETE : STATUSES[run.status];
  return html`<span class="badge ${tone}"><i class="dot ${busy ? 'busy' : ''}" />${label}</span>`;
}

/** The share that is done, split by outcome. Any failure at all is wide enough to see. */
export function ProgressBar({ run }) {
  const { fraction } = run.progress;
  const failed = run.failedRecords / (run.loadedRecords || 1);
  const done = Math.max(0, fraction - failed);
  return html`
    <div class="bar ${run.status}" role="progressbar" aria-label="Progress" aria-valuetext=${percent(fraction)}>
      ${done > 0 && html`<i class="done" style=${{ width: `${done * 100}%` }} />`}
      ${failed > 0 && html`<i class="lost" style=${{ width: `${failed * 100}%` }} />`}
    </div>
  `;
}

export function Figure({ label, value, unit, tone = '' }) {
  return html`
    <div class="figure ${tone}">
      <dt>${label}</dt>
      <dd>${value}${unit && html` <small>${unit}</small>`}</dd>
    </div>
  `;
}
