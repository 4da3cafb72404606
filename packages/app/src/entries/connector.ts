export type { Sink, Source, Trigger } from '@rowmill/core';
