import type { Client, ConnectOptions } from './client-types.ts';

/** Connects an application to the services that `rowmill serve` runs. It needs no job's code, only its name. */
export async function connect(options: ConnectOptions = {}): Promise<Client> {
  // Loaded here, so that a job file's `import 'rowmill'` does not bring the engine with it.
  const { openClient } = await import('./client.ts');
  return openClient(options);
}
