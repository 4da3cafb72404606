import { openEngine, readSettings } from '@rowmill/app';
import type { Engine } from '@rowmill/engine';
import { createLog } from './output/log.ts';

/** Opens the engine for a verb that runs no service. */
export async function withEngine<T>(use: (engine: Engine) => Promise<T>): Promise<T> {
  const settings = readSettings();
  const engine = await openEngine(settings, { log: createLog(settings.logLevel, 'readable') });
  try {
    return await use(engine);
  } finally {
    await engine.close();
  }
}
