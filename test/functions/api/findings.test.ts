import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, it } from 'vitest';
import { writeReport } from '../../../cli/commands/report.js';
import { loadDemoReference } from '../../../cli/demo-reference.js';
import { runWindow } from '../../../cli/local/pipeline.js';
import { rescore, tryRescore } from '../../../cli/rescore.js';
import { tinyVisits } from '../../../cli/synthetic/demo-world.js';
import { rawMeasurement, uidOf, type Visit } from '../../../cli/synthetic/measurement.js';
import { createApp } from '../../../functions/api/app.js';
import { votedHours } from '../../../functions/ledger/voted-hours.js';
import { ALL_TIME, HOUR, parseTime } from '../../../functions/platform/time.js';
import { listBlocks, markBlock } from '../../../functions/queries/blocks.js';
import { FINGERPRINT_HEADER } from '../../../functions/queries/candidates.js';
import { countExcluded, exclude, probeOf, withdrawExclusion } from '../../../functions/queries/exclusions.js';
import { readOverlay } from '../../../functions/reference/overlay.js';
import { updateOverlay, updateReference } from '../../../functions/reference/update.js';
import { compileHttpMatcher } from '../../../rules/fingerprints/http-matcher.js';
import { REGISTRY } from '../../../rules/registry.js';
import { plantedMeasurements } from '../../support/planted.js';
import { folderWith } from '../../support/reference.js';
import { scratchFolder, testServices } from '../../support/services.js';
import { detectEvents } from '../../support/tier2-rows.js';

const END = parseTime('2026-03-09');
const HOSTILE = '<img src=x onerror=1>\u202e';
// news.example is blocked from 13:00 to 16:00 on 8 March, and works before and after.
const visits = [
  ...tinyVisits({ endsAt: END - 8 * HOUR }),
  ...tinyVisits({ endsAt: END }).map((visit): Visit => ({ ...visit, outcome: 'ok' })),
];
const planted = plantedMeasurements();
const lines = (measurements: object[]) => measurements.map((each) => JSON.stringify(each)).join('\n');
const KEY = 'raw/20260308/23/XC/webconnectivity/planted.jsonl';
const folder = folderWith({
  'raw/20260308/23/XA/webconnectivity/all.jsonl': lines(visits.map(rawMeasurement)),
  [KEY]: lines(planted),
});
const services = await testServices({ paths: [folder], now: () => END + HOUR });
const { db } = services;
const reference = scratchFolder();
await loadDemoReference({ ...services, now: () => END - 48 * HOUR }, reference);
await db.insert('asnmeta_snapshots', [{ snapshot_id: 's', asn: 64496, org_name: HOSTILE }]);
await db.insert('reference_snapshots', [{ reference_set: 'asnmeta', snapshot_id: 's' }]);
await runWindow(services);

const app = createApp(services);
const request = (path: string) => app.request(/^(\/|http)/.test(path) ? path : `/api/v1/${path}`);
async function get(path: string) {
  const response = await request(path);
  expect(response.status, await response.clone().text()).toBe(200);
  return response.json() as Promise<any>;
}
const rows = async (path: string) => (await get(path)).results as any[];
const count = async (where: string) =>
  (await db.query<any>(`SELECT count() AS n FROM analysis_web_measurement FINAL WHERE ${where}`))[0].n;
const DAY = 'since=2026-03-08&until=2026-03-09';

describe('what was blocked', () => {
  it('in a past period is known after the block has ended, and in no other', async () => {
    expect(await rows('countries/XA/blocked')).toEqual([]);
    expect(await rows('countries/XA/blocked?since=2026-03-08T16&until=2026-03-09')).toEqual([]);
    expect(await rows(`countries/XA/blocked?${DAY}`)).toMatchObject([
      {
        target: 'news.example',
        status: 'ended',
        ended_at: '2026-03-08T16:00:00Z',
        networks: [{ n_blocked: 18, n_measurements: 18 }, { n_blocked: 18 }],
      },
    ]);
  });

  it.each([
    ['category', { key: 'NEWS', name: 'News media', n_measurements: 192, n_accused: 36, n_networks_blocked: 2 }],
    ['network', { key: '64496', n_measurements: 288, n_accused: 18, n_sites: 3 }],
    ['mechanism', { key: 'dns.injection.blockpage', n_accused: 18, n_confirmed: 18 }],
    [
      'site',
      { key: 'news.example', n_blocks: 2, started_at: '2026-03-08T13:00:00Z', ended_at: '2026-03-08T16:00:00Z' },
    ],
  ])('is told by %s', async (by, first) => {
    expect((await rows(`countries/XA/findings?group_by=${by}`))[0]).toMatchObject({ ...first, n_sites_blocked: 1 });
  });

  it('is told of one network alone, if an event is narrowed to it', async () => {
    expect(await rows('events?probe_cc=XA&probe_asn=64497')).toMatchObject([{ asns: [64496, 64497] }]);
    expect(await rows('events?probe_cc=XA&probe_asn=64497&narrow=true')).toMatchObject([
      { asns: [64497], n_failed: 18 },
    ]);
  });

  it('gives, where data is too thin for blocks, every accused target, page by page', async () => {
    const seen = [];
    for (let next = 'countries/XC/findings?group_by=target&limit=4'; next;) {
      const { results, metadata } = await get(next);
      seen.push(...results);
      next = metadata.next_url;
    }
    expect(seen.length).toBeGreaterThan(4);
    expect(new Set(seen.map(({ key }) => key)).size).toBe(
      await count("probe_cc = 'XC' AND verdict IN ('blocked', 'likely_blocked', 'impaired')"),
    );
    expect(seen.every(({ n_blocks }) => n_blocks === 0)).toBe(true);
  });
});

describe('category and mechanism', () => {
  it.each([
    ['cells?time_grain=all&group_by=target&category=news', [{ target: 'news.example', n_measurements: 192 }]],
    [
      'cells?time_grain=all&group_by=category&probe_cc=XA',
      ['', 'COMM', 'ENV', 'NEWS'].map((category) => ({ category })),
    ],
    [
      'cells?time_grain=all&group_by=mechanism&target=news.example&mechanism=dns&mechanism=tls.reset',
      [{ mechanism: 'dns.injection.blockpage', n_blocked: 18 }, { n_blocked: 18 }],
    ],
    ['cells?mechanism=dn', []],
    [
      'aggregation/analysis?axis_x=category&category=NEWS&category=ENV',
      [
        { category: 'ENV', count: 192 },
        { category: 'NEWS', blocked_count: 36 },
      ],
    ],
    [
      'aggregation/analysis?axis_x=probe_cc&probe_cc=XA&mechanism=dns',
      [{ mechanism: 'dns.injection.blockpage', count: 18 }],
    ],
    [
      'aggregation/observations?group_by=hostname&category=NEWS&mechanism=dns&probe_cc=XA',
      [{ hostname: 'news.example', category: 'NEWS', mechanism: 'dns.injection.blockpage' }],
    ],
    [
      'countries/XA/findings?group_by=network&category=NEWS&mechanism=tls',
      [{ key: '64497', n_accused: 18, n_blocks: 1 }],
    ],
  ])('select and group %s', async (path, expected) => {
    expect(await rows(`${path}&${DAY}`)).toMatchObject(expected);
  });

  it("select and group OONI's older counts", async () => {
    const { result } = await get(`aggregation?${DAY}&probe_cc=XA&mechanism=dns&axis_x=mechanism`);
    expect(result).toMatchObject([{ mechanism: 'dns.injection.blockpage', confirmed_count: 18 }]);
  });
});

it('accepts unknown parameters, and names them in a header and in the reply', async () => {
  const response = await request(`cells?${DAY}&catgory=NEWS&a%0D%0Ab=1&format=json&limit=1`);
  expect(response.headers.get('x-ignored-parameters')).toBe('catgory, a%0D%0Ab');
  expect(await response.json()).toMatchObject({ ignored_parameters: ['catgory', 'a\r\nb'], results: [{}] });
  expect(await get(`cells?${DAY}&limit=1`)).not.toHaveProperty('ignored_parameters');
});

describe('a report', () => {
  const place = { probe_cc: 'XA', range: { from: END - 24 * HOUR, to: END } };
  async function written() {
    const out = scratchFolder();
    await writeReport(services, place, out);
    const page = readFileSync(join(out, 'index.html'), 'utf8');
    const blocks: any[] = parse(readFileSync(join(out, 'blocks.csv')), { columns: true });
    return { out, page, blocks, text: page.replace(/<[^>]*>/g, ' ').replace(/\s+/g, ' ') };
  }

  it('says what tier 2 counts, needs no other file, and leads to its witnesses', async () => {
    const { out, page, text, blocks } = await written();
    const [all, ok] = [await count("probe_cc = 'XA'"), await count("probe_cc = 'XA' AND verdict = 'ok'")];
    expect(text).toContain('news.example blocked in XA, 8 March 2026');
    expect(text).toContain(
      '36 of 36 measurements of the affected sites and networks failed (100%), against 0 of 60 (0%)',
    );
    expect(text).toContain(`gave ${all} checks. Of those, ${ok} worked, ${all - ok} showed signs`);
    expect(text).toContain('News media 1 1 192 36 19%');
    expect(text).toMatch(/Rule set \w{8}-\w{8}\. Fingerprints \w{16}\. Detector \w{8}\. Test lists \w{16}/);
    for (const { probe_asn, started_at, ended_at, n_measurements } of blocks) {
      const during = `toDateTime(measurement_start_time) BETWEEN ${parseTime(started_at)} AND ${parseTime(ended_at) - 1}`;
      expect(await count(`target = 'news.example' AND probe_asn = ${probe_asn} AND ${during}`)).toBe(+n_measurements);
    }
    expect(blocks).toHaveLength(2);
    expect(page).toContain('&lt;img src=x');
    expect(page).not.toMatch(/<(script|img|link)|\u202e/);
    const links = [...page.matchAll(/href="(.*?)"/g)].map(([, link]) => link!);
    expect(links.filter((link) => link.startsWith('witnesses/'))).toHaveLength(3);
    expect(links.filter((link) => !existsSync(join(out, link)))).toEqual([]);
  });

  it('is the same from the API, but for its links', async () => {
    const { page, out } = await written();
    const served = await (await request(`countries/xa/report?${DAY}`)).text();
    expect(served.replace(/href=".*?"/g, '')).toBe(page.replace(/href=".*?"/g, ''));
    const link = /href="([^"]*timeline.svg.*?)"/.exec(served)![1]!.replaceAll('&amp;', '&');
    expect(await (await request(link)).text()).toBe(readFileSync(join(out, 'timeline.svg'), 'utf8'));
  });

  it('claims nothing where data is thin or missing', async () => {
    expect(await (await request('countries/XC/report')).text()).toMatch(/establish no block.*sunk0\.example/s);
    expect(await (await request('countries/XD/report')).text()).toContain('Nothing was measured in XD');
    expect(await (await request('countries/XD/report/blocks.csv')).text()).toMatch(/^block_id,/);
  });

  it('leaves out a block that was marked false, and counts it', async () => {
    const [block] = await listBlocks(db, { asns: [64497] });
    await markBlock(db, block!, { mark: 'false', note: '' });
    const { text, blocks } = await written();
    await markBlock(db, block!, { mark: '', note: '' });
    expect(blocks.map(({ probe_asn }) => probe_asn)).toEqual(['64496']);
    expect(text).toContain(', 18 of 18 measurements');
    expect(text).toContain('1 block that a reviewer marked false is left out');
  });
});

describe('an exclusion', () => {
  const sources = async () => (await db.query<any>('SELECT count() AS n FROM source_hours FINAL'))[0].n;

  it('of a network takes its block away without silencing it, and gives it back when taken back', async () => {
    const [blocks, before] = [await listBlocks(db), await sources()];
    const range = { from: END - 11 * HOUR, to: END - 8 * HOUR };
    const id = await exclude(db, { subject: 'network', value: '64497', range, reason: 'A faulty proxy' }, END);
    expect((await votedHours(db, ALL_TIME)).filter(({ state }) => state === 'stale')).toHaveLength(3);
    await detectEvents(services);
    expect(await listBlocks(db)).toMatchObject([{ probe_asn: 64496 }]);
    expect(await sources()).toBe(before);
    expect(await (await request('countries/XA/report')).text()).toMatch(/54 checks set aside.*A faulty proxy/);
    expect(await rows('countries/XA/findings?group_by=network&probe_asn=64496&probe_asn=64497')).toMatchObject([
      { key: '64496', n_set_aside: 0, n_sites_accused_in_use: 1 },
      { key: '64497', n_set_aside: 54, n_accused: 0, n_sites_accused: 0, n_sites_accused_in_use: 0 },
    ]);

    await withdrawExclusion(db, id, END);
    await detectEvents(services);
    expect(await listBlocks(db)).toEqual(blocks);
    expect(await rows('exclusions')).toMatchObject([{ value: 'AS64497', withdrawn_at: '2026-03-09T00:00:00Z' }]);
  });

  it('covers an object, a probe or a release, and names no probe', async () => {
    const [{ object_key }] = await db.query<any>(
      "SELECT object_key FROM ledger_ingests WHERE object_key LIKE '%planted%'",
    );
    const probe = (await probeOf(db, uidOf(visits[0]!)))!.value;
    for (const [subject, value, covered] of [
      ['object', object_key, planted.length],
      ['probe', probe, 48],
      ['release', 'ooniprobe-android/5.2.1', 192],
      ['release', '5.2', 0],
    ] as const) {
      const id = await exclude(db, { subject, value, range: ALL_TIME, reason: 'A trial' }, END);
      expect(await countExcluded(db, id, ALL_TIME), subject).toBe(covered);
      if (subject === 'object') expect(await rows('candidates')).toEqual([]);
      await withdrawExclusion(db, id, END);
    }
    expect(JSON.stringify(await rows('exclusions'))).not.toContain(probe);
    await expect(exclude(db, { subject: 'object', value: 'none', range: ALL_TIME, reason: '' }, END)).rejects.toThrow(
      /No object/,
    );
  });
});

describe('candidates', async () => {
  const found = await rows('candidates');
  const overlay = join(
    folderWith({ 'local.csv': [FINGERPRINT_HEADER, ...found.map(({ row }) => row)].join('\r\n') }),
    'local.csv',
  );
  const certain = "probe_cc = 'XC' AND verdict = 'blocked'";
  const rescoring = { range: { from: END - HOUR, to: END }, registry: REGISTRY };

  it('are the planted page, redirect, sinkhole and certificate; the rest is labelled or left out', async () => {
    expect(found.map(({ kind, value, n_sites, n_networks }) => [kind, value, n_sites, n_networks])).toEqual([
      ['page', '%site% (restricted)  by the Board', 5, 2],
      ['redirect', 'http://notice.example', 4, 2],
      ['address', '192.88.99.250', 3, 2],
      ['certificate', expect.stringMatching(/^\w{64}$/), 3, 2],
    ]);
    expect(found[3]).toMatchObject({ detail: 'CN=filter.example', row: '' });
    expect(found[1].row).toContain(',header.location,prefix,http://notice.example/why/,5,XC,');
    expect((await rows('candidates?all=true')).slice(4).map(({ label, row }) => [label, row])).toEqual([
      ["a CDN's challenge or error page", ''],
      ['a parking page', ''],
      ['a stock page of a web server', ''],
      ['known as demo.page', ''],
    ]);
  });

  it("have rows that match the raw pages, and no site's own", () => {
    const matcher = compileHttpMatcher((parse(readFileSync(overlay), { columns: true }) as any[]).slice(0, 1));
    const matches = (each: any) =>
      matcher.match({ body: each.test_keys.requests[0].response.body, headers: [] }).length > 0;
    expect(planted.filter(matches)).toEqual(planted.slice(0, 5));
  });

  it('can be tried in a dry run, and once added make their measurements blocked', async () => {
    const { changes = [] } = await tryRescore(services, { ...rescoring, currentFingerprints: false, overlay });
    expect(new Set(changes.map(({ verdict_after }) => verdict_after))).toEqual(new Set(['blocked']));
    expect(changes.reduce((sum, { measurements }) => sum + measurements, 0)).toBe(12);
    expect([await count(certain), await readOverlay(db)]).toEqual([0, []]);

    await updateOverlay(services, overlay);
    await rescore(services, { ...rescoring, currentFingerprints: true });
    expect(await count(certain)).toBe(12);
    expect(await rows('candidates')).toMatchObject([{ kind: 'certificate' }]);
  });

  it('stay in the fingerprints through updates from upstream, until the overlay is replaced', async () => {
    const later = { ...services, now: () => END + 2 * HOUR };
    expect(await updateReference(later, { set: 'fingerprints', source: reference })).toMatchObject({
      outcome: 'unchanged',
    });
    const header = 'name,scope,location_found,pattern_type,pattern,expected_countries';
    const source = folderWith({
      'fingerprints_dns.csv': `${header}\nnew,isp,dns,full,10.1.1.1,XA`,
      'fingerprints_http.csv': header,
    });
    expect(await updateReference(later, { set: 'fingerprints', source })).toMatchObject({
      outcome: 'updated',
      rows: 4,
    });
    expect(await readOverlay(db)).toHaveLength(3);

    await updateOverlay(later, source);
    expect(await db.query('SELECT name FROM fingerprints_dns ORDER BY name')).toEqual([
      { name: 'local.new' },
      { name: 'new' },
    ]);
    const greedy = folderWith({ 'fingerprints_http.csv': `${header}\nall,isp,body,contains,<html,XA` });
    await expect(updateOverlay(later, greedy)).rejects.toThrow(/line 2: local.all would match an ordinary page/);
  });
});
