import { useState } from 'preact/hooks';
import { post } from '../lib/api.js';
import { plural } from '../lib/format.js';
import { html } from '../lib/html.js';
import { navigate } from '../lib/router.js';
import { STATUSES } from '../lib/statuses.js';
import { Dialog } from '../parts/dialog.js';
import { Icon } from '../parts/icon.js';

export function Actions({ run, onChange }) {
  const [open, setOpen] = useState();
  const [refusal, setRefusal] = useState();
  const { status } = run;
  const tell = (verb, options) => post(`/api/runs/${run.batchJobInstanceId}/${verb}`, options).finally(onChange);
  const tellAtOnce = (verb) => tell(verb).then(() => setRefusal(), setRefusal);

  const going = ['queued', 'loading', 'running'].includes(status);
  const held = status === 'paused' || status === 'stopped';
  const resume = () =>
    run.needsConsent ? setOpen('consent') : status === 'stopped' ? setOpen('resume') : tellAtOnce('resume');
  const mayResume = held || status === 'skipped' || run.abandoned;
  const button = (icon, label, onClick) =>
    html`<button key=${icon} class="button" onClick=${onClick}><${Icon} name=${icon} />${label}</button>`;
  const OpenDialog = DIALOGS[open];

  return html`
    <div class="tools">
      ${going && button('pause', 'Pause', () => tellAtOnce('pause'))}
      ${mayResume && button('resume', 'Resume', resume)}
      ${!mayResume && run.failedOnCompletePhase && button('resume', 'Run On Complete again', resume)}
      ${STATUSES[status].ended && run.openFailures > 0 && !run.withheld && button('retry', 'Retry failures', () => setOpen('retry'))}
      ${(going || held) && button('cancel', 'Cancel', () => setOpen('cancel'))}
    </div>
    <p class="form-error" role="alert">${refusal?.message}</p>
    ${OpenDialog && html`<${OpenDialog} run=${run} tell=${tell} onClose=${() => setOpen()} />`}
  `;
}

const DIALOGS = { cancel: CancelDialog, consent: ConsentDialog, resume: ResumeDialog, retry: RetryDialog };

function CancelDialog({ run, tell, onClose }) {
  return html`
    <${Dialog} title="Cancel this run?" action="Cancel run" tone="danger" onSubmit=${() => tell('cancel')} onClose=${onClose}>
      <p class="muted">
        What is done stays done, and ${plural(run.unprocessedRecords, 'record')} will not be processed. This cannot be undone.
      </p>
    <//>
  `;
}

function ConsentDialog({ run, tell, onClose }) {
  const resume = ({ force }) => tell('resume', { force: !!force });
  return html`
    <${Dialog} title="Resume this run?" action="Resume" risks=${[run.reason]} onSubmit=${resume} onClose=${onClose}>
      <p class="muted">Unless you accept what follows, the run goes on only if the cause is gone.</p>
    <//>
  `;
}

function ResumeDialog({ run, tell, onClose }) {
  const resume = ({ limit, force }) => tell('resume', { maxFailedRecords: limit ? Number(limit) : -1, force: !!force });
  return html`
    <${Dialog} title="Resume with a higher limit" action="Resume" onSubmit=${resume} onClose=${onClose}>
      <label class="field">
        Failed records to allow
        <input name="limit" type="number" min=${run.failedRecords} placeholder="No limit" />
        <small>${plural(run.failedRecords, 'record')} failed so far.</small>
      </label>
    <//>
  `;
}

function RetryDialog({ run, tell, onClose }) {
  async function retry({ from, force }) {
    const { id } = await tell('retry', { from: from || undefined, force: !!force });
    navigate(`/runs/${id}`);
  }
  return html`
    <${Dialog} title="Retry ${plural(run.openFailures, 'failed record')}" action="Retry" onSubmit=${retry} onClose=${onClose}>
      <label class="field">
        Start from
        <select name="from">
          <option value="">The step where each one failed</option>
          <option value="source">The source: read them again</option>
          ${run.progress.steps.map(({ name }) => html`<option key=${name} value=${name}>Step ${name}</option>`)}
        </select>
        <small>They go into a new run, linked to this one.</small>
      </label>
    <//>
  `;
}
