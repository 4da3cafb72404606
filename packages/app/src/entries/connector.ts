export { decoderOf, parsedFormat, RecordError, sourceOf } from '@rowmill/core';
