import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { createApp } from '../../../functions/api/app.js';
import { toCsv } from '../../../functions/api/csv.js';
import { ROUTES } from '../../../functions/api/routes/all.js';
import { countryName } from '../../../functions/platform/countries.js';
import { markEvent } from '../../../functions/queries/events.js';
import { HOSTILE, publishedWorld } from '../../support/published.js';

const { app, services, readOnly, measurements, hostileUid } = await publishedWorld();
afterAll(() => readOnly.close());

const request = async (path: string) =>
  app.request(path.startsWith('/') || path.startsWith('http') ? path : `/api/v1/${path}`);
async function get(path: string) {
  const response = await request(path);
  expect(response.status, await response.clone().text()).toBe(200);
  return response.json() as Promise<any>;
}
const rows = async (path: string) => (await get(path)).results as any[];
const [event] = await rows('events?probe_cc=XA');

await markEvent(services.db, { ...event, last_detected_at: event.detected_at }, { mark: 'confirmed', note: '' });
await services.db.insert('obs_http_middlebox', [
  { measurement_uid: 'box', measurement_start_time: '2026-03-08 12:00:00' },
]);

// Every row is there twice from here on, in parts that are kept from merging.
for (const table of ['obs_web', 'obs_web_ctrl', 'analysis_web_measurement', 'event_detector_changepoints']) {
  await services.db.command(`SYSTEM STOP MERGES ${table}`);
  await services.db.command(`INSERT INTO ${table} SELECT * FROM ${table}`);
}

describe.each(ROUTES)('$path', ({ path, reply, isLive }) => {
  const filled = path
    .replace(/\{(event|incident)_id\}/, event.event_id)
    .replace('{measurement_uid}', hostileUid)
    .replace('{probe_cc}', 'xa');
  const url = `${filled}?since=2026-03-08&limit=2000${path.startsWith('/api/_/') ? '&probe_cc=XA&asn=64496&domain=news.example' : ''}${path.endsWith('ctrl') ? '&hostname=news.example' : ''}${path.endsWith('why') ? '&probe_cc=XA&site=news.example' : ''}${/meta|raw/.test(path) ? `&full=true&measurement_uid=${hostileUid}` : ''}`;

  it('answers as its schema says, is cacheable unless it is live, and holds no id of a probe or a session', async () => {
    const response = await request(url);
    const text = await response.text();
    expect(response.status, text).toBe(200);
    expect(reply.safeParse(JSON.parse(text)).error?.issues.slice(0, 3)).toBeUndefined();
    expect(JSON.parse(text).results).not.toEqual([]);
    expect(response.headers.get('cache-control')).toBe(isLive ? 'no-store' : 'public, max-age=300');
    const secrets = await services.db.query<any>(
      'SELECT DISTINCT arrayJoin([toString(probe_id), session_id]) AS id FROM measurements',
    );
    expect(secrets.length).toBeGreaterThan(12);
    for (const secret of ['probe_id', 'session_id', ...secrets.map(({ id }) => id)]) expect(text).not.toContain(secret);
  });
});

describe('lists', () => {
  it.each(['measurement_start_time', 'probe_asn'])(
    'page by %s through every row once, keeping the filters',
    async (order_by) => {
      const seen = [];
      for (let next = `analysis?probe_cc=xa&probe_asn=AS64496&limit=50&order=asc&order_by=${order_by}`; next;) {
        const { results, metadata } = await get(next);
        seen.push(...results.map((row: any) => row.measurement_uid));
        next = metadata.next_url;
      }
      const expected = measurements
        .filter(({ probe_asn }) => probe_asn === 'AS64496')
        .map(({ measurement_uid }) => measurement_uid);
      expect(seen.sort()).toEqual(expected.sort());
    },
  );

  it('have half-open ranges, in any spelling, so that adjacent ones share no row', async () => {
    const [{ measurement_start_time: edge }] = await rows('analysis?probe_cc=XA&offset=100&limit=1');
    const before = await rows(`analysis?probe_cc=XA&limit=999&until=${edge}`);
    const after = await rows(`analysis?probe_cc=XA&limit=999&since=${edge.slice(0, 19).replace('T', ' ')}+00:00`);
    expect([before.length + after.length, after.at(-1).measurement_start_time]).toEqual([288, edge]);
  });

  it('find a measurement by uid at any age, imported or not', async () => {
    const later = createApp({ ...services, db: readOnly, now: () => 4e9 });
    const count = async (path: string) =>
      ((await (await later.request(`/api/v1/${path}`)).json()) as any).results.length;
    expect([
      await count(`analysis?measurement_uid=${hostileUid}`),
      await count('analysis?measurement_uid=imported/3'),
      await count('analysis'),
    ]).toEqual([1, 1, 0]);
    expect(await count(`observations?measurement_uid=${hostileUid}`)).toBe(2);
  });

  it("give observations OONI's types, and lead from a rule or a hostname to its measurements", async () => {
    expect((await rows('observations?hostname=SHOP.example&limit=2')).at(-1)).toMatchObject({
      target_id: 'shop.example',
      tcp_success: true,
      port: 443,
    });
    expect(await rows('analysis?rule_id=country_consistent_blockpage')).toHaveLength(18);
  });
});

describe('aggregates count exactly while parts are unmerged', () => {
  it('observations by their first failing layer, with each filter as a key', async () => {
    expect(await rows('aggregation/observations?hostname=news.example&resolver_asn=64497')).toEqual([
      { observation_count: 30, failure: 'none', hostname: 'news.example', resolver_asn: 64497 },
      { observation_count: 18, failure: 'tls.connection_reset', hostname: 'news.example', resolver_asn: 64497 },
    ]);
    const hours = (await rows('aggregation/observations?group_by=timestamp&time_grain=hour')).map(
      ({ timestamp }) => timestamp,
    );
    expect([hours.length, hours]).toEqual([8, hours.toSorted()]);
  });

  it('the control, by address', async () => {
    expect(await rows('aggregation/observations/ctrl?hostname=shop.example&since=2026-03-08')).toMatchObject([
      {
        port: 443,
        tcp_success_count: 96,
        dns_success_count: 96,
        dns_nxdomain_count: 0,
        tls_consistent: true,
        in_dns_answers: true,
        is_cloud_provider: false,
      },
    ]);
  });

  it('judgments, with counts and a witness beside the percentiles', async () => {
    const { results, dimension_count } = await get(
      'aggregation/analysis?axis_x=probe_asn&axis_y=test_name&domain=news.example',
    );
    expect(dimension_count).toBe(2);
    expect(results).toMatchObject([
      {
        probe_asn: 64496,
        domain: 'news.example',
        input: null,
        count: 48,
        blocked_count: 18,
        anomaly_count: 18,
        loni: { blocked_max_outcome: 'dns.got_answer', blocked_max: 1 },
      },
      {
        probe_asn: 64497,
        count: 48,
        blocked_count: 18,
        anomaly_count: 0,
        loni: { likely_blocked_protocols: [['tls.connection_reset', 0.8]], tcp_blocked_outcome: null },
      },
    ]);
    expect(await rows(`analysis?measurement_uid=${results[1].witness}`)).toMatchObject([{ verdict: 'likely_blocked' }]);
  });

  it('cells, each with a verdict and a witness', async () => {
    const cells = await rows(`cells?event_id=${event.event_id}&probe_asn=64497`);
    expect(cells.map(({ verdict }) => verdict)).toEqual([...Array(5).fill('ok'), ...Array(3).fill('likely_blocked')]);
    expect(cells.at(-1)).toMatchObject({
      n_measurements: 6,
      n_blocked_tls: 6,
      n_ok: 0,
      witness: expect.stringContaining('_XA_'),
    });
  });

  it('cells of a site across countries, which come from the copy in target order', async () => {
    const query = 'cells?site=news.example&group_by=probe_cc';
    const exact = (await rows(query)).map((cell) => ({ ...cell, witness: '', example: '' }));
    expect([exact.length, await rows(`${query}&witness=false`)]).toEqual([8, exact]);
  });

  it('changepoints, at the hour in which they fired', async () => {
    const changes = await rows('detector/changepoints?probe_cc=XA&probe_asn=64497&domain=news.example');
    expect(changes).toMatchObject([
      {
        change_dir: 'up',
        current_state: 'ok',
        block_type: 'tls_blocked',
        start_time: expect.stringMatching(/^2026-03-08T2[12]:00/),
      },
    ]);
  });
});

describe('a bad parameter gets a 422 that names it', () => {
  it.each([
    ['analysis?limit=0', 'limit'],
    ['analysis?limit=1000000', 'limit'],
    ['analysis?offset=-1', 'offset'],
    ['analysis?probe_asn=AS99999999999', 'probe_asn'],
    ['analysis?probe_cc=Italy', 'probe_cc'],
    ['analysis?order_by=probe_id', 'order_by'],
    ['observations?since=01/02/2026', 'since'],
    ['observations?since=2026-02-01&until=2026-01-01', 'since'],
    ['observations?since=1970-01-01&until=2100-01-01', 'since'],
    ['aggregation/observations?group_by=probe_id', 'group_by'],
    ['aggregation/observations/ctrl', 'hostname'],
    ['aggregation/analysis?format=xml', 'format'],
    ['feed.atom?probe_cc=1', 'probe_cc'],
    ['status/hours?since=2020-01-01', 'since'],
  ])('%s', async (path, name) => {
    const response = await request(path);
    expect([response.status, await response.json()]).toMatchObject([422, { detail: [{ loc: ['query', name] }] }]);
  });
});

it('answers any text in any parameter without a server error', async () => {
  const pairs = ROUTES.flatMap(({ path, input }) => Object.keys(input.shape).map((name) => ({ path, name })));
  const value = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom(
      "' OR 1=1 --",
      '\\',
      '\\N',
      '{p0:String}',
      '$&',
      '\0',
      '1e99',
      '1970-01-01',
      '2104-12-31',
      '__proto__',
    ),
  );
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...pairs), value, async ({ path, name }, text) => {
      const encoded = encodeURIComponent(text);
      const response = await request(`${path.replace(/\{\w+\}/, encoded)}?${name}=${encoded}`);
      expect([200, 400, 404, 422]).toContain(response.status);
    }),
    { seed: 5, numRuns: 150 },
  );
});

it('cannot write through its connection, and stops a query that takes too long', async () => {
  await expect(readOnly.command('TRUNCATE TABLE alert_log')).rejects.toMatchObject({ type: 'READONLY' });
  expect(await readOnly.query("SELECT getSetting('max_execution_time') AS seconds")).toEqual([{ seconds: 20 }]);
  const slow = {
    ...readOnly,
    query: () =>
      readOnly.query<any>('SELECT sum(sipHash64(number)) FROM system.numbers SETTINGS max_execution_time = 0.05'),
  };
  const response = await createApp({ ...services, db: slow }).request('/api/v1/analysis');
  expect([response.status, await response.text()]).toEqual([422, expect.stringContaining('narrow the range')]);
});

it("keeps a database error's text from the caller, and fails its health route", async () => {
  const broken = createApp({ ...services, db: { ...readOnly, query: () => Promise.reject(new Error('secret host')) } });
  const response = await broken.request('/api/v1/events');
  expect([response.status, await response.text()]).toEqual([500, expect.not.stringContaining('secret')]);
  expect([(await broken.request('/health')).status, (await get('/health')).status]).toEqual([503, 'ok']);
});

describe('CSV', () => {
  it('has no cell that a spreadsheet would run, whichever separator it assumes', async () => {
    const response = await request('analysis?probe_cc=XB&limit=1&format=csv&download=true');
    expect(response.headers.get('content-disposition')).toBe('attachment; filename="analysis.csv"');
    expect(parse(await response.text(), { columns: true })).toMatchObject([
      { input: "'@SUM(1);'=1+1", probe_as_org_name: `'${HOSTILE.title}`, probe_asn: '64500' },
    ]);
  });

  it('leaves numbers alone, flattens objects and guards every start of a formula', () => {
    expect(toCsv([{ n: -1, inner: { text: '-1' }, blank: ' =1', list: ['a'] }], 'Source')).toBe(
      `# Source\nn,inner.text,blank,list\n-1,'-1,' =1,"[""a""]"\n`,
    );
  });
});

it('has a feed for each country, in which hostile text is text', async () => {
  const feed = await (await request('feed.atom?probe_cc=xb')).text();
  expect(feed.match(/<entry>/g)).toHaveLength(1);
  expect(feed).toContain('<title type="text">&lt;img src=x');
});

it('describes every route in OpenAPI, and serves Prometheus metrics when asked to', async () => {
  const { paths } = await get('/openapi.json');
  expect(Object.keys(paths)).toEqual(ROUTES.map(({ path }) => path));
  expect(paths['/api/v1/aggregation/observations/ctrl'].get.parameters[0]).toMatchObject({
    name: 'hostname',
    required: true,
    schema: { type: 'array' },
  });
  expect(await (await request('/metrics')).text()).toContain('oonipipe_check_failing{check="backup-age"} 1');
});

it('does not count an event that was marked false, and says so in the feed', async () => {
  const ongoing = async () => (await rows('countries')).find(({ probe_cc }) => probe_cc === 'XA').n_ongoing_events;
  expect(await ongoing()).toBe(1);
  await markEvent(services.db, event, { mark: 'false', note: '' });
  expect([await ongoing(), await rows('countries/XA/blocked')]).toEqual([0, []]);
  expect(await (await request('feed.atom?probe_cc=XA')).text()).toContain('[marked false] news.example');
});

it('names countries, and leaves a made-up code as it is', () => {
  expect(['UG', 'XK', 'XA'].map(countryName)).toEqual(['Uganda', 'Kosovo', 'XA']);
});
