import { useEffect, useState } from 'preact/hooks';

const UNREACHABLE = 'The server cannot be reached.';

async function call(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error(UNREACHABLE);
  });
  // The session has run out. The same address now gives the sign-in page.
  if (response.status === 401) location.reload();
  const answer = await response.json().catch(() => undefined);
  if (response.ok && answer) return answer;
  throw refusal(answer, response.status);
}

/** `risks` is set when `force` would get the call through. */
function refusal(problem, status) {
  return Object.assign(new Error(problem?.detail ?? `The server answered ${status}.`), { risks: problem?.risks });
}

export function post(path, options = {}) {
  return call(path, { method: 'POST', body: JSON.stringify(options) });
}

/** Posts a file, or nothing. XMLHttpRequest, since fetch cannot tell how much has been sent. */
export function upload(path, file, { onProgress, signal }) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open('POST', path);
    request.responseType = 'json';
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onerror = () => reject(new Error(UNREACHABLE));
    request.onload = () => {
      if (request.status === 202) resolve(request.response);
      else reject(refusal(request.response, request.status));
    };
    signal.addEventListener('abort', () => request.abort());
    request.send(file);
  });
}

/**
 * The latest answer from `path`. It is asked for again whenever `version` changes and, while the tab is in view,
 * `every` so many milliseconds. The last answer stays until the next one is there, so nothing flickers.
 */
export function useLive(path, { every, version } = {}) {
  const [state, setState] = useState({});
  useEffect(() => {
    let wanted = true;
    let timer;
    async function ask() {
      const answer = await call(path).then(
        (data) => ({ data, error: undefined }),
        (error) => ({ error }),
      );
      if (!wanted) return;
      setState((last) => ({ ...last, ...answer }));
      if (every) timer = setTimeout(askIfInView, every);
    }
    function askIfInView() {
      if (document.hidden) timer = setTimeout(askIfInView, every);
      else ask();
    }
    ask();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [path, every, version]);
  return state;
}
