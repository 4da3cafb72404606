import { useEffect, useMemo, useState } from 'preact/hooks';
import { upload } from '../lib/api.js';
import { percent } from '../lib/format.js';
import { html } from '../lib/html.js';
import { navigate, withQuery } from '../lib/router.js';
import { Dialog } from './dialog.js';
import { Icon } from './icon.js';

export function StartDialog({ jobs, job, onClose }) {
  const [file, setFile] = useState();
  const [sent, setSent] = useState();
  // Closing the dialog breaks the upload off, which leaves no run.
  const closed = useMemo(() => new AbortController(), []);
  useEffect(() => () => closed.abort(), [closed]);

  async function start({ job, params, force }) {
    const path = withQuery(`/api/jobs/${encodeURIComponent(job)}/runs`, {
      name: file?.name,
      params: params.trim(),
      force: force && 'true',
    });
    const { id } = await upload(path, file, { onProgress: setSent, signal: closed.signal }).finally(setSent);
    navigate(`/runs/${id}`);
  }

  return html`
    <${Dialog} title="New run" action=${sent ? `Uploading ${percent(sent)}` : 'Start'} onSubmit=${start} onClose=${onClose}>
      <label class="field">
        Job
        <select name="job" required>
          ${jobs.map(({ name }) => html`<option key=${name} value=${name} selected=${name === job}>${name}</option>`)}
        </select>
      </label>
      <label class="drop ${file ? 'chosen' : ''}">
        <input type="file" aria-label="Input file" onChange=${(event) => setFile(event.target.files[0])} />
        <${Icon} name="upload" />
        <strong>${file?.name ?? 'Choose a file, or drop it here'}</strong>
        <small>CSV, JSON, JSON Lines, XML or Excel. A job with its own source needs none.</small>
      </label>
      <label class="field">
        Parameters
        <input name="params" class="mono" placeholder="{}" autocomplete="off" spellcheck=${false} />
        <small>A JSON object, if the job takes any.</small>
      </label>
    <//>
  `;
}
