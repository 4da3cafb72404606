import { type Connectors, recordsFormat } from '@rowmill/core';
import { folderStore } from '@rowmill/files';
import { FILE_FORMATS, isGzip, readBytes, sourceForInput } from '@rowmill/formats';
import { postgres } from '@rowmill/postgres';
import { sqlRowsFormat } from '@rowmill/sql';

/** The built-in connectors, which every process has. */
export const connectors: Connectors = {
  formats: [...FILE_FORMATS, sqlRowsFormat, recordsFormat],
  stores: { '': folderStore },
  databaseAt: (url) => postgres(url),
  sourceFor: sourceForInput,
  isCompressed: isGzip,
  decompress: readBytes,
};
