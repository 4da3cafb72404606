import { useState } from 'preact/hooks';
import { useLive } from '../lib/api.js';
import { count, duration, moment, percent, rate } from '../lib/format.js';
import { html } from '../lib/html.js';
import { Link, useTitle, withQuery } from '../lib/router.js';
import { STATUSES } from '../lib/statuses.js';
import { Figure, ProgressBar, StatusBadge } from '../parts/figures.js';
import { Notice } from '../parts/notice.js';
import { Actions } from './actions.js';
import { Errors } from './errors.js';
import { Failures } from './failures.js';
import { Flow } from './flow.js';
import { PassedOver } from './passed-over.js';
import { Throughput } from './throughput.js';

export function RunPage({ id, query, backlog }) {
  const [changes, setChanges] = useState(0);
  const { data: run, error } = useLive(`/api/runs/${id}`, { every: 1000, version: changes });
  useTitle(run ? `${run.job} ${id}` : 'Run');
  if (run === undefined) {
    return (
      error &&
      html`<${Notice} tone="bad" title="No run to show">${error.message} <${Link} href="/">See all runs<//><//>`
    );
  }

  return html`
    <header class="run-head">
      <div>
        <h1><${Link} href=${withQuery('/', { job: run.job })}>${run.job}<//></h1>
        <${StatusBadge} run=${run} />
        <p class="muted facts">
          <code>${id}</code>
          <${RunLinks} label="Retry of" ids=${run.retryOf ? [run.retryOf] : []} />
          <${RunLinks} label="Takes failures of" ids=${run.takesFailuresOf.filter((other) => other !== run.retryOf)} />
          <${RunLinks} label="Failures taken up by" ids=${run.failuresTakenBy} />
          ${run.inputName && html`<span>${run.inputName}</span>`}
          <span>Submitted ${moment(run.createdAt)}</span>
        </p>
      </div>
      <${Actions} run=${run} onChange=${() => setChanges(changes + 1)} />
    </header>
    <${Notices} run=${run} backlog=${backlog} />
    <${Summary} run=${run} />
    <${Flow} run=${run} />
    <div class="side-by-side">
      <${Throughput} run=${run} />
      <${Errors} run=${run} query=${query} />
    </div>
    ${run.passedOver && html`<${PassedOver} ...${run.passedOver} />`}
    ${run.failedRecords > 0 && html`<${Failures} run=${run} query=${query} />`}
  `;
}

function RunLinks({ label, ids }) {
  if (ids.length === 0) return null;
  return html`<span>${label}${ids.map((id) => html` <${Link} key=${id} href="/runs/${id}"><code>${id}</code><//>`)}</span>`;
}

function Notices({ run, backlog }) {
  const paused = backlog.filter(({ job, paused }) => paused && job === run.job && run.status === 'running');
  const { label, ended } = STATUSES[run.status];
  const title = (ended || run.status === 'paused') && label;
  const phases = [
    ['onStart failed', run.inputPhaseException],
    ['The input could not be loaded', run.loadingPhaseException],
    ['On Complete failed', run.onCompletePhaseException],
  ];
  return html`
    ${run.reason && html`<${Notice} tone=${ended ? 'bad' : 'warn'} title=${title}>${run.reason}<//>`}
    ${paused.map(
      ({ step }) =>
        html`<${Notice} tone="warn">The queue of step "${step}" is paused. Resume it under <a href="/queues">Queues</a>.<//>`,
    )}
    ${phases.map(([phase, error]) => error && html`<${Notice} tone="bad" title=${phase}>${error.message}<//>`)}
  `;
}

const LEFT_OUT = [
  ['alreadyDoneRecords', 'Already done'],
  ['recordsLeftToOtherRuns', 'Left to other runs'],
  ['supersededRecords', 'Superseded'],
];

function Summary({ run }) {
  const { fraction, recordsPerSecond, etaMillis } = run.progress;
  return html`
    <section class="card summary" aria-label="Summary">
      <div class="summary-progress">
        <p><strong>${percent(fraction)}</strong> ${count(run.processedRecords)} of ${count(run.loadedRecords)} records</p>
        <p>${etaMillis > 0 && `${duration(etaMillis)} left`}</p>
        <${ProgressBar} run=${run} />
      </div>
      <dl class="figures">
        <${Figure} label="Successful" value=${count(run.successfulRecords)} />
        <${Figure} label="Failed" value=${count(run.failedRecords)} tone=${run.failedRecords > 0 ? 'bad' : ''} />
        ${run.failuresTakenBy.length > 0 && html`<${Figure} label="Still open" value=${count(run.openFailures)} />`}
        ${LEFT_OUT.map(([field, label]) => run[field] > 0 && html`<${Figure} key=${field} label=${label} value=${count(run[field])} />`)}
        <${Figure} label="Unprocessed" value=${count(run.unprocessedRecords)} />
        <${Figure} label="Rate" value=${rate(recordsPerSecond)} unit="/s" />
        <${Figure} label="Elapsed" value=${run.startedAt ? duration(run.elapsedTimeInMillis) : '–'} />
      </dl>
    </section>
  `;
}
