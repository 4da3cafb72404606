import { suggestNearest, UserError } from '@rowmill/core';
import { describeParams, findWatermarks, listJobs, setWatermark, type WatermarkView } from '@rowmill/engine';
import { type OutputOptions, printResult } from '../output/json.ts';
import { table } from '../output/table.ts';
import { oneLine, painterFor } from '../output/terminal.ts';
import { withEngine } from '../with-engine.ts';

interface WatermarkOptions extends OutputOptions {
  param?: Record<string, string>;
}

export function watermark(job: string, value: string | undefined, options: WatermarkOptions): Promise<void> {
  return withEngine(async (engine) => {
    const found =
      value === undefined
        ? await findWatermarks(engine, job, options.param)
        : [await setWatermark(engine, job, value, options.param)];

    // A watermark may be set before the job's first run, so an unknown name is not refused then.
    const names = (await listJobs(engine)).map(({ name }) => name);
    if (!names.includes(job)) {
      const unknown = `No job "${job}" has been run or served here.${suggestNearest(job, names)}`;
      if (found.length === 0) throw new UserError('not-found', unknown);
      engine.log.warn(unknown);
    }
    if (found.length > 1) return printResult(options, { job, watermarks: found }, () => asTable(found));

    const { params = {}, watermark = null } = found[0] ?? {};
    const scoped = Object.keys(params).length > 0;
    if (scoped && !options.param && !options.json)
      engine.log.info(`This is the watermark for ${describeParams(params)}.`);
    printResult(options, { job, ...(scoped && { params }), watermark }, () => oneLine(watermark ?? 'none'));
  });
}

function asTable(watermarks: WatermarkView[]): string {
  const rows = watermarks.map(({ params, watermark }) => [describeParams(params), watermark ?? 'none']);
  return table([{ title: 'Parameters' }, { title: 'Watermark' }], rows, painterFor(process.stdout));
}
