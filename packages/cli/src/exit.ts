/** Exits once the output is flushed. A timer or socket that a job left open must not keep the process alive. */
export async function exit(): Promise<never> {
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))));
  process.exit();
}

/** Aborted by the first SIGINT or SIGTERM, with the signal's name as its reason. Later signals call `again`. */
export function onInterrupt(again: () => void): AbortSignal {
  const controller = new AbortController();
  let firstAt = 0;
  const onSignal = (name: NodeJS.Signals) => {
    // npm passes on a Ctrl-C that the terminal has already sent here.
    if (controller.signal.aborted && Date.now() - firstAt > 500) again();
    firstAt ||= Date.now();
    controller.abort(name);
  };
  process.on('SIGINT', onSignal).on('SIGTERM', onSignal);
  return controller.signal;
}

export function whenAborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => (signal.aborted ? resolve() : signal.addEventListener('abort', () => resolve())));
}
