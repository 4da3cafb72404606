import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { html } from '../lib/html.js';

/**
 * A modal form. `onSubmit` gets the fields by name; if it rejects, the dialog stays open and shows why. Where there are
 * `risks`, known beforehand or from such a refusal, the field `force` asks to accept exactly those.
 */
export function Dialog({ title, action, tone = 'primary', risks, onSubmit, onClose, children }) {
  const dialog = useRef();
  const [state, setState] = useState({});
  useLayoutEffect(() => dialog.current.showModal(), []);

  async function submit(event) {
    event.preventDefault();
    setState({ ...state, error: undefined, busy: true });
    try {
      await onSubmit(Object.fromEntries(new FormData(event.target)));
      onClose();
    } catch (error) {
      setState(error.risks ? { risks: error.risks } : { error: error.message });
    }
  }

  // Consent holds only for the entries that were refused.
  const forgetRisks = ({ target }) => target.name !== 'force' && state.risks && setState({});
  const toAccept = state.risks ?? risks;

  return html`
    <dialog class="card" ref=${dialog} aria-label=${title} onClose=${onClose}>
      <form class="form" onSubmit=${submit} onInput=${forgetRisks}>
        <h2>${title}</h2>
        ${children}
        ${
          toAccept &&
          html`<div class="risks" role="alert" key=${toAccept.join()}>
            ${toAccept.map((risk) => html`<p key=${risk}>${risk}</p>`)}
            <label class="check"><input type="checkbox" name="force" /><span>Go ahead anyway</span></label>
          </div>`
        }
        <p class="form-error" role="alert">${state.error}</p>
        <footer>
          <button class="button" type="button" onClick=${onClose}>Close</button>
          <button class="button ${tone}" disabled=${state.busy}>${action}</button>
        </footer>
      </form>
    </dialog>
  `;
}
