import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { loadDemoReference } from '../../../cli/demo-reference.js';
import { runWindow } from '../../../cli/local/pipeline.js';
import { tinyVisits } from '../../../cli/synthetic/demo-world.js';
import { rawMeasurement } from '../../../cli/synthetic/measurement.js';
import { createApp } from '../../../functions/api/app.js';
import { parseTime } from '../../../functions/platform/time.js';
import { jsonl, postcan, writeTree } from '../../support/archives.js';
import { listen } from '../../support/http.js';
import { measurement } from '../../support/measurements.js';
import { hasRealData, realData, scratchFolder, testServices } from '../../support/services.js';

const ADDRESS = '198.51.100.77';
const PROBE_ID = 'f00dfeed'.repeat(8);
const UID = '20260308231500.000000_XA_webconnectivity_0123456789abcdef';
const at = { measurement_start_time: '2026-03-08 23:10:00', test_start_time: '2026-03-08 23:05:00', probe_cc: 'XA' };

const web = tinyVisits().map((visit) => rawMeasurement(visit) as any);
const { measurement_uid: _, ...template } = web[0];
const leaky = {
  ...template,
  ...at,
  report_id: 'leaky_report',
  probe_ip: ADDRESS,
  probe_id: PROBE_ID,
  annotations: {
    [ADDRESS]: `id ${PROBE_ID}`,
    page: { format: 'base64', data: Buffer.from(`\xff you are ${ADDRESS}`, 'latin1').toString('base64') },
  },
};
const others = [
  measurement('ndt', { summary: {} }, { ...at, report_id: 'speed' }),
  measurement('ndt', { summary: {} }, { ...at, probe_asn: 'AS0' }),
  measurement('ndt', { summary: {} }, { ...at, probe_cc: 'ZZ' }),
];
const folder = scratchFolder();
writeTree(folder, {
  'raw/20260308/23/XA/webconnectivity/all.jsonl': jsonl(web),
  'raw/20260308/23/XA/webconnectivity/posts.tar.gz': await postcan({ [UID]: leaky }),
  'others.jsonl': jsonl(others),
});
const services = await testServices(
  { paths: [folder], now: () => parseTime('2026-03-09T00:30') },
  { api: { max_seconds: 1 } },
);
const { db } = services;
await loadDemoReference(services, scratchFolder());
await runWindow(services, { tiers: [1, 2] });
// One measurement of an app, of whose three parts one is blocked.
const app = {
  measurement_uid: 'app',
  test_name: 'telegram',
  probe_cc: 'XB',
  probe_asn: 64500,
  measurement_start_time: '2026-03-08 12:00:00',
};
await db.insert('analysis_web_measurement', [
  { ...app, domain: 'a', tcp_ok: 1 },
  { ...app, domain: 'b', tcp_blocked: 0.75, top_tcp_failure: 'generic_timeout_error' },
  { ...app, domain: 'c', tcp_down: 1 },
]);
// Every row is there twice, in parts that are kept from merging.
for (const table of ['analysis_web_measurement', 'other_measurements']) {
  await db.command(`SYSTEM STOP MERGES ${table}`);
  await db.command(`INSERT INTO ${table} SELECT * FROM ${table}`);
}

const api = createApp(services);
const request = async (path: string) => api.request(path.startsWith('http') ? path : `/api/v1/${path}`);
async function get(path: string) {
  const response = await request(path);
  expect(response.status, await response.clone().text()).toBe(200);
  return response.json() as Promise<any>;
}
const list = async (query: string) => (await get(`measurements?limit=1000&${query}`)).results as any[];
const counts = async (query: string) => (await get(`aggregation?${query}`)).result;

describe('the list', () => {
  it('pages through every measurement of every test once, newest first, less AS0 and ZZ', async () => {
    const seen = [];
    for (let next = 'measurements?limit=100'; next;) {
      const { results, metadata } = await get(next);
      seen.push(...results);
      next = metadata.next_url;
    }
    expect(new Set(seen.map(({ measurement_uid }) => measurement_uid)).size).toBe(web.length + 3);
    const times = seen.map(({ measurement_start_time }) => measurement_start_time);
    expect([times.length, times]).toEqual([web.length + 3, times.toSorted().toReversed()]);
    expect([await list('probe_asn=AS0'), await list('probe_cc=zz')].map(({ length }) => length)).toEqual([1, 1]);
  });

  it('leaves out since, includes until, and refuses more than 180 days', async () => {
    expect(await list('test_name=ndt,telegram&since=2026-03-08T12:00&until=2026-03-08T23:10')).toMatchObject([
      { test_name: 'ndt', input: null, anomaly: false, confirmed: false, failure: false },
    ]);
    expect((await request('measurements?since=2025-01-01')).status).toBe(400);
    expect(await list('report_id=speed&since=2020-01-01')).toHaveLength(1);
  });

  it('agrees with the counts, and names the fingerprint of a confirmed block', async () => {
    const total = await counts('probe_cc=XA,XB');
    const [confirmed, anomalies] = [await list('confirmed=true'), await list('anomaly=true&confirmed=false')];
    expect([confirmed.length, anomalies.length]).toEqual([18, 19]);
    expect(total).toMatchObject({ confirmed_count: 18, anomaly_count: 19, measurement_count: web.length + 3 });
    expect(confirmed[0]).toMatchObject({
      anomaly: true,
      scores: { blocking_general: 1, fingerprints: [{ scope: 'isp' }] },
    });
    expect(await list('category_code=news')).toEqual(await list('domain=news.example'));
  });
});

describe('the counts', () => {
  it('count a measurement of an app once, by its gravest verdict', async () => {
    expect(await counts('test_name=telegram&axis_x=blocking_type&axis_y=probe_asn')).toEqual([
      {
        anomaly_count: 1,
        confirmed_count: 0,
        failure_count: 0,
        ok_count: 0,
        measurement_count: 1,
        blocking_type: 'tcp_ip',
        probe_asn: 64500,
      },
    ]);
  });

  it.each([
    ['since=2026-03-08', '2026-03-08T12:00:00Z'],
    ['since=2026-02-01', '2026-03-08'],
    ['time_grain=month', '2026-03-01'],
  ])('cut time as OONI does (%s)', async (query, first) => {
    expect((await counts(`axis_x=measurement_start_day&${query}`))[0].measurement_start_day).toBe(first);
  });

  it('add up to the same on every axis, and come as CSV', async () => {
    const { measurement_count } = await counts('');
    for (const axis of ['probe_cc', 'probe_asn', 'domain', 'input', 'test_name', 'blocking_type']) {
      const rows: any[] = await counts(`axis_x=${axis}`);
      expect(
        rows.reduce((sum, row) => sum + row.measurement_count, 0),
        axis,
      ).toBe(measurement_count);
    }
    expect(await counts('axis_x=category_code')).toContainEqual({
      ...(await counts('domain=news.example')),
      category_code: 'NEWS',
    });
    expect(parse(await (await request('aggregation?format=csv')).text(), { columns: true, cast: true })).toMatchObject([
      { measurement_count },
    ]);
  });
});

it('answers as OONI does when no measurement is found or named', async () => {
  expect(await get('measurement_meta?measurement_uid=none')).toEqual({});
  expect(await get('measurement_meta?report_id=none&full=true')).toEqual({ raw_measurement: '' });
  expect(await get('raw_measurement?measurement_uid=none')).toEqual({});
  expect((await request('measurement_meta')).status).toBe(400);
});

it.skipIf(!hasRealData).each([
  ['measurements', 'measurements?confirmed=true&limit=3'],
  ['aggregation', 'aggregation?axis_x=measurement_start_day'],
  ['measurement_meta', `measurement_meta?measurement_uid=${UID}&full=true`],
])("has every field of OONI's own reply to %s, with its type", async (name, path) => {
  const typesOf = (value: any, place = ''): string[] => [
    `${place}: ${Array.isArray(value) ? 'array' : value === null ? 'null' : typeof value}`,
    ...Object.entries(typeof value === 'object' && value ? value : {}).flatMap(([key, inner]) =>
      typesOf(inner, `${place}.${Array.isArray(value) ? '*' : key}`),
    ),
  ];
  const real = JSON.parse(readFileSync(join(realData, 'field/replies', `${name}.json`), 'utf8'));
  expect(typesOf(await get(path))).toEqual(expect.arrayContaining(typesOf(real)));
});

describe('a raw measurement', () => {
  it("is what was uploaded, less the probe's address and identifier", async () => {
    const [{ measurement_url }] = await list('report_id=speed');
    expect(await get(measurement_url)).toEqual(others[0]);
    const { probe_id, ...kept } = leaky;
    const page = { format: 'base64', data: Buffer.from('\xff you are [scrubbed]', 'latin1').toString('base64') };
    const published = { ...kept, probe_ip: '127.0.0.1', annotations: { '[scrubbed]': 'id [scrubbed]', page } };
    expect(await get(`raw_measurement?measurement_uid=${UID}`)).toEqual(published);
    const meta = await get(`measurement_meta?report_id=leaky_report&input=${leaky.input}&full=1`);
    expect(meta).toMatchObject({ measurement_uid: UID, test_start_time: '2026-03-08T23:05:00Z' });
    expect(JSON.parse(meta.raw_measurement)).toEqual(published);
  });

  it('says so if it was imported, or its file is gone', async () => {
    rmSync(join(folder, 'others.jsonl'));
    for (const [query, detail] of [
      ['measurement_uid=app', /imported/],
      ['report_id=speed', /is gone/],
    ] as const) {
      const reply = await request(`raw_measurement?${query}`);
      expect([reply.status, await reply.json()]).toEqual([410, { detail: expect.stringMatching(detail) }]);
      expect((await get(`measurement_meta?${query}&full=true`)).raw_measurement_error).toMatch(detail);
    }
  });

  it("is sought in the archive's bucket if its place was not recorded, for no longer than a query may run", async () => {
    const key = 'raw/20260308/23/XA/webconnectivity/posts.tar.gz';
    let isSlow = false;
    const s3 = await listen(({ url }, _, response) => {
      if (url!.startsWith(`/ooni-data-eu-fra/${key}`) && !isSlow) response.end(readFileSync(join(folder, key)));
    });
    onTestFinished(s3.close);
    vi.stubEnv('AWS_ENDPOINT_URL', s3.url);
    await import('@aws-sdk/client-s3');
    await db.command("INSERT INTO ledger_objects SELECT * REPLACE ('' AS location) FROM ledger_objects");
    expect(await get(`raw_measurement?measurement_uid=${UID}`)).toMatchObject({ report_id: 'leaky_report' });
    isSlow = true;
    expect((await request(`raw_measurement?measurement_uid=${UID}`)).status).toBe(504);
  });
});
