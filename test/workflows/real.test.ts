import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { runWindow } from '../../cli/local/pipeline.js';
import { startS3 } from '../support/s3.js';
import { hasRealData, realData, scratchFolder, testServices } from '../support/services.js';
import { results } from '../support/tables.js';
import { findRclone } from '../support/tools.js';

it.skipIf(!hasRealData || !findRclone())(
  'gives the same rows for the real objects from disk and through an S3 server',
  async () => {
    const archive = join(realData, 'archive');
    const fromDisk = await testServices({ paths: [archive] });
    expect(await runWindow(fromDisk)).toMatchObject({
      ingest: { objects: 9, read: 1441, ingested: 1441, rejected: 0 },
    });

    const buckets = scratchFolder();
    cpSync(archive, join(buckets, 'ooni-data-eu-fra'), { recursive: true });
    const s3 = await startS3(buckets);
    vi.stubEnv('AWS_ENDPOINT_URL_S3', s3);
    const fromS3 = await testServices();
    await runWindow(fromS3, { from: '2021-08-17T15', to: '2021-08-17T16' });
    await runWindow(fromS3, { from: '2020-09-21', to: '2020-09-22' });
    expect(await results(fromS3)).toEqual(await results(fromDisk));
  },
);
