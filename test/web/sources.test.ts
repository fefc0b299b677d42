import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { runWindow } from '../../cli/local/pipeline.js';
import { createApp } from '../../functions/api/app.js';
import { parseTime } from '../../functions/platform/time.js';
import { jsonlGz, postcan, rawKey, writeTree } from '../support/archives.js';
import { dashboardTab, serveApp } from '../support/dashboard.js';
import { webMeasurement } from '../support/measurements.js';
import { startS3 } from '../support/s3.js';
import { scratchFolder, testServices } from '../support/services.js';

const UID = '20240301100010.000001_IT_webconnectivity_0123456789abcdef';
const [post, line] = [
  webMeasurement('post.example', { probe_ip: '198.51.100.77' }),
  webMeasurement('line.example', { probe_cc: 'FR' }),
];
const [postKey, lineKey] = [rawKey('2024030110', { ending: '0.tar.gz' }), rawKey('2024030110', { cc: 'FR' })];
const root = scratchFolder();
const bucket = join(root, 'ooni-data-eu-fra');
writeTree(bucket, { [postKey]: await postcan({ [UID]: post }), [lineKey]: jsonlGz([line]) });
vi.stubEnv('AWS_ENDPOINT_URL', await startS3(root));

const services = await testServices({ now: () => parseTime('2024-03-01T12:30') });
await runWindow(services, { from: '2024-03-01T10:00:00Z', to: '2024-03-01T11:00:00Z' });
const origin = await serveApp(createApp(services));
const { page, open, follow } = await dashboardTab(origin);

async function openMeasurement(probe_cc: string) {
  await open(`/measurements?probe_cc=${probe_cc}`);
  await follow('2024-03-01 10:00 UTC');
  const uploaded = await page.getByRole('link', { name: 'As uploaded' }).getAttribute('href');
  return () => fetch(origin + uploaded);
}

it("leads from a post's page to its upload in S3, and to the page in Explorer that asks us for the same", async () => {
  const uploaded = await (await (await openMeasurement('IT'))()).json();
  expect(uploaded).toEqual({ ...post, probe_ip: '127.0.0.1' });
  const explorer = new URL((await page.getByRole('link', { name: 'OONI Explorer' }).getAttribute('href'))!);
  expect(explorer.href).toBe(`https://explorer.ooni.org/m/${UID}`);
  const query = `measurement_uid=${explorer.pathname.slice('/m/'.length)}&full=true`;
  const reply = await fetch(`${origin}/api/v1/measurement_meta?${query}`, { headers: { origin: explorer.origin } });
  expect(reply.headers.get('access-control-allow-origin')).toBe('*');
  expect(JSON.parse(((await reply.json()) as any).raw_measurement)).toEqual(uploaded);
});

it('offers no link to Explorer for a line with no uid, reads it from S3, and says when its object is gone', async () => {
  const read = await openMeasurement('FR');
  expect(await page.getByRole('link', { name: 'OONI Explorer' }).count()).toBe(0);
  expect(await (await read()).json()).toMatchObject({ input: 'https://line.example/', test_keys: line.test_keys });
  rmSync(join(bucket, lineKey));
  expect((await read()).status).toBe(410);
});
