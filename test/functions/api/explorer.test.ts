import { afterAll, describe, expect, it } from 'vitest';
import { listEvents, markEvent } from '../../../functions/queries/events.js';
import { HOSTILE, publishedWorld } from '../../support/published.js';

const { app, services, readOnly, measurements } = await publishedWorld();
afterAll(() => readOnly.close());
const { db } = services;
const get = async (path: string) => (await (await app.request(`/api/${path}`)).json()) as any;

const at = { measurement_start_time: '2026-02-27 12:00:00', test_name: 'ndt' };
await db.insert('measurements', [
  {
    ...at,
    measurement_id: 'a',
    measurement_uid: 'a',
    probe_cc: 'IT',
    probe_asn: 137,
    platform: 'ios',
    software_name: 'app',
  },
  { ...at, measurement_id: 'b', measurement_uid: 'b', probe_cc: 'ZZ', probe_asn: 0 },
]);
const snapshot = { snapshot_id: 'test', valid_from: '2100-01-01 00:00:00' };
await db.insert(
  'reference_snapshots',
  ['test_lists', 'asnmeta'].map((reference_set) => ({ ...snapshot, reference_set })),
);
await db.insert(
  'citizenlab_snapshots',
  [
    ['news.example', 'ZZ', 'NEWS'],
    ['news.example', 'xa', 'POLR'],
    ['www.global.example', 'ZZ', 'GRP'],
    ['global.example', 'xa', 'GAME'],
    ['www.local.example', 'xa', 'REL'],
    ['local.example', 'xb', 'REL'],
  ].map(([domain, cc, category_code]) => ({
    snapshot_id: 'test',
    domain,
    url: `https://${domain}/`,
    cc,
    category_code,
  })),
);
await db.insert('asnmeta_snapshots', [
  { snapshot_id: 'test', asn: 137, org_name: 'Old name', changed: '2010-01-01' },
  { snapshot_id: 'test', asn: 137, org_name: 'GARR', changed: '2020-01-01' },
]);

describe('the totals', () => {
  const [own, imported] = [measurements.length, 96];

  it('count measurements of every test, and take AS0 for no network and ZZ for no country', async () => {
    expect(await get('_/global_overview')).toEqual({
      network_count: 4,
      country_count: 3,
      measurement_count: own + imported + 2,
    });
    expect((await get('_/countries')).countries).toEqual([
      { alpha_2: 'IT', name: 'Italy', count: 1 },
      { alpha_2: 'XA', name: 'XA', count: own },
      { alpha_2: 'XB', name: 'XB', count: imported },
    ]);
    expect((await get('_/networks')).results[0]).toEqual({ probe_asn: 137, cnt: 1, org_name: 'GARR' });
  });

  it('have each of 25 months, the present one last', async () => {
    const { measurements_by_month: months, countries_by_month } = await get('_/global_overview_by_month');
    expect([months.length, months[0], ...months.slice(-2), countries_by_month.at(-1).value]).toEqual([
      25,
      { date: '2024-03-01T00:00:00Z', value: 0 },
      { date: '2026-02-01T00:00:00Z', value: 2 },
      { date: '2026-03-01T00:00:00Z', value: own + imported },
      2,
    ]);
  });

  it.each([
    ['country_overview?probe_cc=xa', { first_bucket_date: '2026-03-08', measurement_count: own, network_count: 2 }],
    ['country_overview?probe_cc=FR', { first_bucket_date: null, measurement_count: 0, network_count: 0 }],
    ['asnmeta?asn=AS137', { org_name: 'GARR' }],
    ['asnmeta?asn=1', { org_name: 'Unknown' }],
    ['domain_metadata?domain=global.example', { canonical_domain: 'www.global.example', category_code: 'GRP' }],
    ['domain_metadata?domain=www.news.example', { canonical_domain: 'news.example', category_code: 'NEWS' }],
    ['domain_metadata?domain=www.local.example', { canonical_domain: 'local.example', category_code: 'REL' }],
    ['domain_metadata?domain=www.none.example', { canonical_domain: 'www.none.example', category_code: 'MISC' }],
  ])('%s', async (path, reply) => expect(await get(`_/${path}`)).toEqual(reply));

  it('name every listed domain once, measured or not', async () => {
    const { results } = await get('_/domains');
    const measurement_count = measurements.filter(({ input }) => input.includes('news.example')).length;
    expect(results.map(({ measurement_count: n }: any) => n)).toEqual([0, 0, measurement_count, 0, 0]);
    expect(results[2]).toMatchObject({ domain_name: 'news.example', category_code: 'NEWS' });
  });
});

it('has a view fastpath that agrees with the list of measurements, blocking_type included', async () => {
  const { results } = await get('v1/measurements?limit=10000');
  const rows = await db.query<any>("SELECT * FROM fastpath WHERE probe_cc != 'ZZ'");
  const flags = (row: any) => [row.anomaly, row.confirmed, row.failure].map((flag) => flag === true || flag === 't');
  const told = (row: any, scores: any) => [row.measurement_uid, ...flags(row), scores.analysis?.blocking_type].join();
  expect(rows.map((row) => told(row, JSON.parse(row.scores))).sort()).toEqual(
    results.map((row: any) => told(row, row.scores)).sort(),
  );
  expect(new Set(rows.map(({ blocking_type }) => blocking_type))).toEqual(
    new Set(['', 'dns', 'tcp_ip', 'http-failure']),
  );
  expect(rows.find(({ measurement_uid }) => measurement_uid === 'a')).toMatchObject({
    platform: 'ios',
    software_name: 'app',
    msm_failure: 'f',
  });
  const [first] = measurements;
  expect(rows.find(({ measurement_uid }) => measurement_uid === first.measurement_uid)).toMatchObject({
    domain: new URL(first.input).hostname,
    platform: first.annotations.platform,
    software_version: first.software_version,
  });
});

describe('an incident', async () => {
  const [own, hostile] = (await listEvents(db)).sort((a, b) => a.probe_cc.localeCompare(b.probe_cc));
  const idsOf = async (query: string) => (await get(`v1/incidents/search?${query}`)).incidents.map(({ id }: any) => id);

  it('is an event only while an operator has confirmed it', async () => {
    expect([await idsOf(''), (await app.request(`/api/v1/incidents/show/${own!.event_id}`)).status]).toEqual([[], 404]);
    await markEvent(db, own!, { mark: 'confirmed', note: '' });
    await markEvent(db, hostile!, { mark: 'false', note: '' });
    expect([await idsOf(''), await idsOf('country_code=XB')]).toEqual([[own!.event_id], []]);
    expect([await idsOf('theme=news_media&country_code=xa'), await idsOf('theme=circumvention')]).toEqual([
      [own!.event_id],
      [],
    ]);
  });

  it('is found by its id and by its slug, with a chart that Explorer can draw', async () => {
    const [listed] = (await get('v1/incidents/search')).incidents;
    expect(listed).toMatchObject({
      CCs: ['XA'],
      ASNs: [64496, 64497],
      domains: ['news.example'],
      test_names: ['web_connectivity'],
      end_time: null,
      published: true,
    });
    for (const name of [listed.id, listed.slug])
      expect(await get(`v1/incidents/show/${name}`)).toEqual({ incident: listed });
    const { search } = new URL(/<MAT link="(.*?)"/.exec(listed.text)![1]!);
    expect((await get(`v1/aggregation${search}`)).result).toMatchObject([{ measurement_start_day: '2026-03-08' }]);
  });

  it("keeps a stranger's text out of its Markdown's syntax", async () => {
    await markEvent(db, hostile!, { mark: 'confirmed', note: '[x](https://evil.example)\n# y' });
    const { text, title } = (await get(`v1/incidents/show/${hostile!.event_id}`)).incident;
    expect(title).toContain(HOSTILE.hostname);
    expect(text.match(/<\w+/g)).toEqual(['<MAT']);
    expect(text).toContain('\\[x\\](https\\://evil.example) \\# y');
  });
});
