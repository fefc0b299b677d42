import { gzipSync } from 'node:zlib';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { runWindow } from '../../cli/local/pipeline.js';
import { createApp } from '../../functions/api/app.js';
import { parseTime } from '../../functions/platform/time.js';
import { updateReference } from '../../functions/reference/update.js';
import { postcan, writeTree } from '../support/archives.js';
import { dashboardTab, serveApp } from '../support/dashboard.js';
import {
  ADDRESS,
  connect,
  handshake,
  measurement,
  query,
  request,
  webMeasurement,
  webMeasurements,
} from '../support/measurements.js';
import { folderWith } from '../support/reference.js';
import { testServices } from '../support/services.js';

const REAL_UID = '20240301100009.802678_GB_webconnectivity_5a37ec909dbf14e3';
const inBritain = { probe_cc: 'GB', probe_network_name: 'Example Telecom', resolver_network_name: 'Example DNS' };
const page200 = { body: '<title>Fish &amp; chips</title> Harmless words', body_is_truncated: true };
const redirected = webMeasurement(
  'bbc.com',
  { ...inBritain, input: 'https://bbc.com', measurement_uid: REAL_UID, test_version: '0.4.3' },
  {
    queries: [
      query('bbc.com', [], {
        answers: [
          { answer_type: 'CNAME', hostname: 'cdn.example.' },
          { answer_type: 'A', ipv4: ADDRESS },
        ],
      }),
    ],
    tcp_connect: [connect(ADDRESS, 443)],
    tls_handshakes: [handshake(`${ADDRESS}:443`, 'bbc.com')],
    requests: [
      request('https://bbc.com/news', page200),
      request('https://bbc.com/', { code: 301, body: '', headers: { Location: '/news' } }, { t: 0.3 }),
    ],
    control: {
      dns: { failure: null, addrs: ['cdn.example', ADDRESS] },
      tcp_connect: { [`${ADDRESS}:443`]: { status: true, failure: null } },
      http_request: { body_length: 46, failure: null, status_code: 200, title: 'Fish &amp; chips', headers: {} },
    },
  },
);
const hosts = Array.from(
  { length: 16 },
  (_, index) => [`e${index + 1}.whatsapp.net`, `192.88.99.${index + 100}`] as const,
);
const whatsapp = measurement('whatsapp', {
  queries: hosts.map(([name, ip]) => query(name, [ip])),
  tcp_connect: hosts.flatMap(([, ip]) => [connect(ip, 443), connect(ip, 5222)]),
});
const messenger = measurement('facebook_messenger', {
  queries: [query('edge-mqtt.facebook.com', [ADDRESS])],
  tcp_connect: [connect(ADDRESS, 443)],
});
const sinkholed = measurement(
  'whatsapp',
  {
    queries: hosts.map(([name]) => query(name, ['0.0.0.0'])),
    tcp_connect: [connect('0.0.0.0', 443)],
  },
  { probe_cc: 'JP' },
);
const helpless = webMeasurement(
  'helpless.example',
  { probe_cc: 'TM' },
  {
    tcp_connect: [connect(ADDRESS, 443, { failure: 'generic_timeout_error' })],
    tls_handshakes: [],
    requests: [],
    control: null,
    control_failure: 'connection_refused',
  },
);
const older = webMeasurement('twitter.com', { measurement_start_time: '2023-06-01 10:00:05' });
const lines = (all: object[]) => all.map((each) => `${JSON.stringify(each)}\n`).join('');
const folder = folderWith({
  'all.jsonl': lines([
    redirected,
    whatsapp,
    messenger,
    older,
    sinkholed,
    measurement('http_invalid_request_line', { sent: ['a', 'b'], received: ['a', 'changed'] }, { probe_cc: 'FR' }),
    webMeasurement('whatsapp.com', { probe_cc: 'JP', test_start_time: '2024-03-01 09:00:00' }),
    helpless,
    webMeasurement('twitter.com', inBritain),
    measurement('ndt', { a: 1 }),
  ]),
});
writeFileSync(join(folder, 'cut.jsonl.gz'), gzipSync(lines(webMeasurements(1, 'cut'))).subarray(0, 200));
writeTree(folder, { 'posts.tar.gz': await postcan({ first: { a: 1 }, second: { b: 2 } }) });

const services = await testServices({ paths: [folder], now: () => parseTime('2024-03-01T12:30') });
const app = createApp(services);
const { page, open, follow, show, after, text } = await dashboardTab(await serveApp(app));
const rowsOf = (name: string) => page.getByRole('group', { name, exact: true }).locator('tbody tr').allInnerTexts();
const uidOf = async (filter: string) =>
  ((await (await app.request(`/api/v1/analysis?${filter}`)).json()) as any).results[0].measurement_uid;

it('says how to load an empty database, and shows the data on the next reload', async () => {
  for (const path of ['/', '/measurements', '/operations']) {
    await open(path);
    expect(await text()).toMatch(/No measurements have been loaded yet[^]*oonipipe run/);
    expect(await text()).not.toContain('No block or shutdown');
  }
  const header = 'name,scope,location_found,pattern_type,pattern,expected_countries';
  const source = folderWith({
    'fingerprints_dns.csv': `${header}\nan.address,isp,dns,full,10.10.34.36,XA`,
    'fingerprints_http.csv': `${header}\nharmless.page,fp,body,contains,Harmless words,`,
  });
  await updateReference(services, { set: 'fingerprints', source });
  await runWindow(services);
  await after(() => page.reload());
  expect(await text()).toContain('The newest data is of 2024-03-01 10:00 UTC, 2 hours ago');
});

it('names damaged files and unsupported tests, and calls no hour done that has not come', async () => {
  expect(await rowsOf('Damaged files')).toEqual([expect.stringMatching(/^cut\.jsonl\.gz\s+Damaged\s+.*cut off/)]);
  expect((await rowsOf('Rejected input')).filter((row) => row.startsWith('posts'))).toEqual(
    ['first', 'second'].map((name) =>
      expect.stringMatching(new RegExp(`${name}[^]*It is not an object with a test_name`)),
    ),
  );
  expect(await rowsOf('Unsupported tests')).toEqual(['ndt\t1']);
  const { results } = (await (await app.request('/api/v1/status/hours?since=2024-03-01T10')).json()) as any;
  expect(results.map(({ score, detect }: any) => score ?? detect)).toEqual(['done', ...Array(13).fill(null)]);
});

it('calls an hour read whose measurements came from a plain folder', async () => {
  await runWindow(services);
  const { results } = (await (await app.request('/api/v1/status/hours?since=2024-03-01T10')).json()) as any;
  expect(results.map(({ ingest }: any) => ingest)).toEqual(['done', ...Array(13).fill(null)]);
});

describe('a measurement', () => {
  it("has the control's page beside the probe's last, and a CNAME in one row", async () => {
    await open(`/measurements/${REAL_UID}`);
    expect(await rowsOf('Pages fetched')).toEqual([
      expect.stringMatching(/301[^]*It tells only of the last page/),
      expect.stringMatching(
        /200, at least 46 bytes \(cut off by the probe\), “Fish & chips”[^]*harmless\.page, a known page that is no blockpage[^]*200, 46 bytes, “Fish & chips”/,
      ),
    ]);
    expect((await rowsOf('Endpoints')).toSorted()).toEqual([
      expect.stringMatching(/192\.88\.99\.10:443[^]*SNI bbc\.com[^]*DNS answer\s+TCP connected/),
      expect.stringMatching(/cdn\.example[^]*DNS alias[^]*DNS answer/),
    ]);
    expect(await page.locator('.step.failed').count()).toBe(0);
    expect(await text()).toMatch(
      /AS64496 Example Telecom[^]*AS64497 Example DNS[^]*No anomaly[^]*All controls in this hour/,
    );
  });

  it('leads to its raw form, to its site in its country, and to Explorer only with a uid that OONI gave', async () => {
    const target = (name: string) => page.getByRole('link', { name, exact: true }).getAttribute('href');
    expect(await (await app.request((await target('As uploaded'))!)).json()).toMatchObject({
      input: 'https://bbc.com',
    });
    expect(await target('bbc.com')).toBe('/sites/bbc.com?probe_cc=GB');
    expect(await target('OONI Explorer')).toBe(`https://explorer.ooni.org/m/${REAL_UID}`);
    await open(`/measurements/${await uidOf('test_name=whatsapp&probe_cc=IT')}`);
    expect(await page.locator('a[href*="explorer.ooni.org"]').count()).toBe(0);
  });

  it('of an app has a few rows for endpoints that fared alike', async () => {
    expect(await page.locator('tbody tr').count()).toBeLessThanOrEqual(5);
    expect(await page.locator('main').textContent()).toContain('192.88.99.115:5222');
  });

  it('that got 0.0.0.0 reached no member of its pool, and cites no control', async () => {
    await open(`/measurements/${await uidOf('probe_cc=JP&test_name=whatsapp')}`);
    expect(await text()).toMatch(
      /16 of the pool's names got a false address[^]*not to a public address[^]*declared to be in service/,
    );
    expect(await text()).not.toMatch(/were reached|the control/);
  });

  it('says that its helper failed, and why it is inconclusive', async () => {
    await open(`/measurements/${await uidOf('probe_cc=TM')}`);
    expect(await page.locator('.heading').innerText()).toMatch(
      /Inconclusive[^]*Why: A failure, and no control[^]*Its test helper failed \(connection_refused\)/,
    );
  });
});

describe('the list of measurements', () => {
  const total = () => page.locator('.totals').innerText();

  it('says which days it shows, leads to the others, and filters by its form', async () => {
    await open('/measurements?probe_cc=IT');
    expect(await total()).toMatch(/^2 measurements, 2024-03-01/);
    await follow('Show all of 2023-06-01 to 2024-03-01');
    await page.getByLabel('Test').selectOption('web_connectivity');
    await page.getByLabel('Country').selectOption({ label: 'United Kingdom' });
    await show();
    expect(await total()).toMatch(/^2 measurements, 2023-06-01 to 2024-03-01/);
    const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Download CSV').click()]);
    expect(download.suggestedFilename()).toBe('measurements_GB_2023-06-01.csv');
    expect(readFileSync(await download.path(), 'utf8')).toContain(REAL_UID);
    await page.getByLabel('Verdict').selectOption({ label: 'Failed in any way' });
    await show();
    expect(await text()).toContain('No measurement matches');
  });

  it('takes the same day in both fields as that day, and keeps its form through errors', async () => {
    await open('/measurements?site=twitter.com&since=2023-02-30');
    expect(await page.getByRole('alert').innerText()).toContain('“2023-02-30” is not a date');
    for (const name of ['From', 'To']) await page.getByLabel(name, { exact: true }).fill('2023-06-01');
    await page.getByLabel('Network').fill('none');
    await show();
    expect(await page.getByRole('alert').innerText()).toContain('probe_asn');
    await page.getByLabel('Network').fill('');
    await show();
    expect(await total()).toBe('1 measurement, 2023-06-01.');
  });
});

it('makes a link of every count, of an app beside its website and of what is in no test list', async () => {
  await open('/countries/JP');
  const counts = await page
    .locator('a.count')
    .evaluateAll((all) => all.map((a) => [a.textContent, a.getAttribute('href')!] as const));
  expect(counts.some(([, link]) => link.includes('category=NONE'))).toBe(true);
  const apps = (await (await app.request('/api/v1/countries/JP/findings?group_by=site&all=true')).json()) as any;
  const lists = [
    ...counts,
    ...apps.results.map(({ key, n_measurements }: any) => [
      String(n_measurements),
      `/measurements?probe_cc=JP&exact_site=${key}`,
    ]),
  ];
  for (const [n, link] of lists) {
    const { metadata } = (await (await app.request(`/api/v1/analysis?count=true&${link.split('?')[1]}`)).json()) as any;
    expect(String(metadata.count), link).toBe(n);
  }
});

it('lists middlebox tests, also of a country that has nothing else', async () => {
  await open('/countries');
  await follow('France');
  await follow('1 test');
  expect(await rowsOf('Middlebox tests')).toEqual([
    expect.stringMatching(/Tampering\s+http invalid request line\s+France/),
  ]);
  await open('/countries?since=2023-06-01&until=2023-06-01');
  expect(await rowsOf('Countries')).toEqual([expect.stringMatching(/^Italy\t0\t1\t2023-06-01\t/)]);
});

it('leads from UK to GB, and from an empty range to the days with data', async () => {
  await open('/countries/uk?since=2022-01-01&until=2022-01-01');
  expect([new URL(page.url()).pathname, await page.locator('h1').innerText()]).toEqual([
    '/countries/GB',
    'United Kingdom',
  ]);
  expect(await text()).toContain('The data for this choice is of 2024-03-01');
  await follow('Show its latest days');
  expect(await page.locator('.chart rect[fill]').count()).toBeGreaterThan(0);
});

it('keeps the filters under blocks and shutdowns, and finds a site by what people call it', async () => {
  await open('/?probe_cc=GB&category=NEWS');
  expect(await page.getByRole('link', { name: 'Show only blocks' }).getAttribute('href')).toBe(
    '/?probe_cc=GB&category=NEWS&kind=censorship',
  );
  for (const [q, site] of Object.entries({
    'Facebook Messenger': 'facebook_messenger',
    'bbc.com.': 'bbc.com',
    'whats app': 'whatsapp',
  }))
    expect(await (await app.request(`/api/v1/sites?q=${q}`)).json()).toMatchObject({ results: [{ site }] });
  await open('/sites/twitter?probe_cc=GB');
  expect(await page.getByRole('link', { name: 'twitter.com' }).getAttribute('href')).toBe(
    '/sites/twitter.com?probe_cc=GB',
  );
});
