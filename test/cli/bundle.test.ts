import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { can, jsonl, jsonlGz, postcan, rawKey, writeTree } from '../support/archives.js';
import { cli } from '../support/cli.js';
import { webMeasurements } from '../support/measurements.js';
import { startS3 } from '../support/s3.js';
import { scratchFolder } from '../support/services.js';
import { findRclone } from '../support/tools.js';

// Other tests load the source. These load the libraries as the bundle links them.

const data = scratchFolder();

it('holds no release of the AWS SDK that needs a newer Node than 20', () => {
  const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'));
  const needs = Object.keys(packages)
    .filter((path) => /@(aws|aws-sdk|smithy)\//.test(path))
    .map((path) => Number(/\d+/.exec(packages[path].engines?.node ?? '0')));
  expect(Math.max(...needs)).toBe(20);
});

it('reads every format', async () => {
  const [line, post, canned] = webMeasurements(3);
  const report = (time: number) =>
    `---\nprobe_cc: IT\nstart_time: ${time}\ntest_name: http_invalid_request_line\n...\n---\nsent: [a]\nreceived: [a]\n...\n`;
  const folder = writeTree(scratchFolder(), {
    'a.jsonl.gz': jsonlGz([line]),
    'b.tar.gz': await postcan({ '20250301101500.000000_IT_webconnectivity_0123456789abcdef': post }),
    'c.tar.lz4': await can({ 'c.json': jsonl([canned]), 'c.yaml': report(1441320103) }),
    'd.yaml': report(1441320203),
  });
  expect((await cli(['run', folder, '--data', data])).stdout).toContain('5 measurements: 5 ingested');
});

it.skipIf(!findRclone())('reads many small objects of the archive at once, with no warning from Node', async () => {
  const objects = webMeasurements(20, 'small').map((measurement, index) => [
    `ooni-data-eu-fra/${rawKey('2025030110', { ending: `${index}.jsonl.gz` })}`,
    jsonlGz([measurement]),
  ]);
  const env = {
    AWS_ENDPOINT_URL_S3: await startS3(writeTree(scratchFolder(), Object.fromEntries(objects))),
    AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: undefined,
  };
  const range = ['--from', '2025-03-01T10', '--to', '2025-03-01T11'];
  const { stdout, stderr } = await cli(['run', '--archive', ...range, '--workers', '1', '--data', data], { env });
  expect(stdout).toContain('20 ingested');
  expect(stderr).not.toContain('Warning');
});
