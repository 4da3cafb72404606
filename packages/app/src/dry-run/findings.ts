// Reads what a dry run has left in its throwaway ledger and its mailbox.
import { type JobRecord, type MailMessage, unpack } from '@rowmill/core';
import { type Engine, failedRecords, listRuns } from '@rowmill/engine';
import { selectInputSlices, selectRunData } from '@rowmill/ledger';
import type { SentMail } from '../testing/mailbox.ts';
import type { DryRunResult, SampleRecord } from './result.ts';

const SAMPLES = { successful: 3, failed: 20 };

export async function sampleRecords(engine: Engine, id: string, seen: Map<number, JobRecord>): Promise<SampleRecord[]> {
  const samples: SampleRecord[] = [];
  const failed = new Set<number>();
  for await (const { index, input, errors } of failedRecords(engine, id)) {
    failed.add(index);
    if (failed.size <= SAMPLES.failed) samples.push({ index, before: input, after: seen.get(index)?.payload, errors });
  }
  const others = [...seen.values()].filter(({ index }) => !failed.has(index)).sort(byIndex);
  for (const { index, input, payload } of others.slice(0, SAMPLES.successful))
    samples.push({ index, before: input, after: payload, errors: [] });
  return samples.sort(byIndex);
}

function byIndex(a: { index: number }, b: { index: number }): number {
  return a.index - b.index;
}

/** The runs that handlers have submitted, oldest first. No process works on them. */
export async function submittedRuns(engine: Engine, ownId: string): Promise<DryRunResult['submitted']> {
  const submitted: DryRunResult['submitted'] = [];
  for (const { batchJobInstanceId: id, job } of (
    await listRuns(engine, { limit: Number.MAX_SAFE_INTEGER })
  ).reverse()) {
    if (id === ownId) continue;
    const records = (await selectInputSlices(engine.database, id)).reduce((sum, { count }) => sum + count, 0);
    const data = await selectRunData(engine.database, id);
    submitted.push({ job, records, params: data ? unpack(data.params) : {} });
  }
  return submitted;
}

export function describeMail({
  to,
  cc,
  bcc,
  subject = '',
  text,
  html,
  attachments,
}: SentMail): DryRunResult['mail'][0] {
  return {
    to: [to, cc, bcc].flatMap(addressesOf).join(', '),
    subject,
    text: [text, html].find((body) => typeof body === 'string') ?? '',
    attachments: attachments.map(({ filename }) => filename || 'unnamed'),
  };
}

function addressesOf(given: MailMessage['to']): string[] {
  return Array.isArray(given)
    ? given.flatMap(addressesOf)
    : [(typeof given === 'string' ? given : given?.address) ?? []].flat();
}
