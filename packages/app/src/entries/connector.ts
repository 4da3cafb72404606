export {
  decoderOf,
  type Format,
  parsedFormat,
  RecordError,
  type Sink,
  type Slice,
  type Source,
  type Store,
  sourceOf,
  type Trigger,
} from '@rowmill/core';
