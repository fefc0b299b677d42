import { once } from 'node:events';
import { get, type IncomingMessage, type ServerResponse } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { afterAll, beforeEach, describe, expect, it, vi } from 'vitest';
import { seededRandom } from '../../../cli/synthetic/random.js';
import { ingest, plan } from '../../../functions/observations/handler.js';
import { measureScope } from '../../../functions/observations/listing/measure.js';
import { parseArchiveKey } from '../../../functions/platform/archive-key.js';
import { scopeSchema } from '../../../functions/platform/scope.js';
import { fromIso } from '../../../functions/platform/time.js';
import { can, jsonl, jsonlGz, postcan, rawKey, writeTree } from '../../support/archives.js';
import { listen } from '../../support/http.js';
import { runTier1, TIER1_TABLES, tier1Rows } from '../../support/ingest.js';
import { webMeasurement, webMeasurements } from '../../support/measurements.js';
import { startS3 } from '../../support/s3.js';
import { scratchFolder, testServices } from '../../support/services.js';

const [MAIN, LEGACY] = ['ooni-data-eu-fra', 'ooni-data'];
const root = scratchFolder();
const one = (name: string, more = {}) => webMeasurements(1, name, more);
writeTree(join(root, LEGACY), {
  'canned/2018-01-02/web_connectivity.0.tar.lz4': await can({
    'r.json': jsonl([...one('oldcan'), ...one('french', { probe_cc: 'FR' })]),
  }),
  'canned/2018-01-02/index.json.gz': jsonlGz([{}]),
  'canned/2020-07-01/web_connectivity.0.tar.lz4': await can({ 'r.json': jsonl(one('repeated')) }),
});
writeTree(join(root, MAIN), {
  'canned/2020-07-01/web_connectivity.0.tar.lz4': await can({ 'r.json': jsonl(one('newcan')) }),
  'jsonl/webconnectivity/IT/20200701/00/20200701_IT_webconnectivity.l.0.jsonl.gz': jsonlGz(one('repeated')),
  'jsonl/webconnectivity/IT/20200921/00/20200921_IT_webconnectivity.l.0.jsonl.gz': jsonlGz(one('converted')),
  [rawKey('2024030110', { ending: '0.tar.gz' })]: await postcan({
    '20240301100010.000001_IT_webconnectivity_0123456789abcdef': webMeasurement('post0.example'),
  }),
  [rawKey('2024030110')]: jsonlGz(one('repeated')),
  [rawKey('2024030111', { cc: 'FR' })]: jsonlGz(one('line', { probe_cc: 'FR' })),
});

type Fault = (response: ServerResponse, pass: () => Promise<{ upstream: IncomingMessage; body: Buffer }>) => unknown;
const s3 = await startS3(root);
const requests: IncomingMessage[] = [];
/** What happens to the next reads of objects, one each. */
const faults: Fault[] = [];
const front = await listen(async (request, _, response) => {
  requests.push(request);
  async function pass() {
    const [upstream] = await once(get(s3 + request.url, { headers: request.headers }), 'response');
    return { upstream, body: await buffer(upstream) };
  }
  const fault = request.url?.includes('list-type') ? undefined : faults.shift();
  if (fault) return fault(response, pass);
  const { upstream, body } = await pass();
  return response.writeHead(upstream.statusCode, upstream.headers).end(body);
});
vi.stubEnv('AWS_ENDPOINT_URL', front.url);
afterAll(() => front.close());

const services = await testServices();
const hostnames = async () =>
  (await tier1Rows(services)).obs_web!.map((row) => row.hostname.replace('0.example', '')).sort();
async function empty() {
  for (const table of [...TIER1_TABLES, 'ledger_ingests', 'ledger_listings'])
    await services.db.command(`TRUNCATE TABLE ${table}`);
  requests.length = 0;
}
beforeEach(empty);

describe('the archive', () => {
  it('reads each era from its own bucket and layout, unsigned, in few requests', async () => {
    await runTier1(services, undefined, { from: '2012-01-01', to: '2024-03-02' });
    expect(await hostnames()).toEqual(['converted', 'french', 'line', 'newcan', 'oldcan', 'post']);
    expect(requests.length).toBeLessThan(20);
    expect(requests.filter(({ headers }) => headers.authorization)).toEqual([]);
    expect(await runTier1(services, undefined, { from: '2012-01-01', to: '2024-03-02' })).toMatchObject({
      listed: 5,
      pending: 0,
    });
  });

  it('gives the same rows as the same objects on disk', async () => {
    const scope = { from: '2020-09-01', to: '2024-03-02' };
    await runTier1(services, undefined, scope);
    const fromS3 = await tier1Rows(services);
    await empty();
    await runTier1(services, [join(root, MAIN)], scope);
    expect(await tier1Rows(services)).toEqual(fromS3);
    expect(fromS3.measurements).toHaveLength(3);
  });

  it('takes a country by key where it can, and from inside a can where it cannot', async () => {
    expect(
      await runTier1(services, undefined, { from: '2018-01-01', to: '2024-03-02', countries: ['FR'] }),
    ).toMatchObject({ objects: 3, filtered: 2 });
    expect(await hostnames()).toEqual(['french', 'line']);
  });

  it('counts an hour as listed only once its uploads have ended', async () => {
    await runTier1({ ...services, now: () => fromIso('2024-03-01T12:29:00Z') }, undefined, {
      from: '2024-03-01T09',
      to: '2024-03-01T13',
    });
    expect(
      await services.db.query('SELECT toHour(arrival_hour) AS hour FROM ledger_listings FINAL ORDER BY hour'),
    ).toEqual([{ hour: 9 }, { hour: 10 }]);
  });

  it('sizes a scope with no database, over several pages', async () => {
    const keys = Array.from({ length: 1100 }, (_, index) => rawKey('2025010100', { ending: `${index}.jsonl.gz` }));
    writeTree(join(root, MAIN), Object.fromEntries(keys.map((key) => [key, '{}'])));
    expect(
      await measureScope(services.config.archive, scopeSchema.parse({ from: '2025-01-01', to: '2025-01-02' })),
    ).toEqual({ objects: 1100, bytes: 2200 });
    expect(requests).toHaveLength(2);
  });

  it.each([
    [
      '/downloads/2024030110_IT_signal.n1.0.tar.gz',
      { key: 'raw/20240301/10/IT/signal/2024030110_IT_signal.n1.0.tar.gz', test: 'signal' },
    ],
    [
      'canned/2018-01-02/20180101T101010Z-IR-AS1-web_connectivity-x-0.2.0-probe.json.lz4',
      { country: 'IR', test: 'webconnectivity', arrivalHour: fromIso('2018-01-02') },
    ],
  ])('reads the key of %s', (path, key) => expect(parseArchiveKey(path)).toMatchObject(key));
});

describe('faults of S3', () => {
  const scope = { from: '2024-04-01', to: '2024-04-02' };
  const put = (prefix: string, count: number) =>
    writeTree(join(root, MAIN), { [rawKey('2024040100')]: jsonl(webMeasurements(count, prefix)) });
  const refuse =
    (status: number, code: string): Fault =>
    (response) =>
      response.writeHead(status).end(`<Error><Code>${code}</Code><Message>${code}</Message></Error>`);
  const reset =
    (meanwhile = () => {}, share = 0.5): Fault =>
    async (response, pass) => {
      const { upstream, body } = await pass();
      meanwhile();
      response.writeHead(upstream.statusCode!, upstream.headers).write(body.subarray(0, body.length * share));
      setTimeout(() => response.destroy(), 100);
    };
  async function planned() {
    const { plan_id } = await plan.run({ scope, run_id: 'faults' }, services);
    return () => ingest.run({ scope, plan_id, batch: 0 }, services);
  }

  /** Reads the archive again into empty tables, with no fault, and expects the rows that are there now. */
  async function expectUndisturbedRows(isCompared = (_row: any) => true) {
    const disturbed = Object.entries(await tier1Rows(services));
    expect(await services.db.query('SELECT * FROM rejected_input FINAL')).toEqual([]);
    await empty();
    await runTier1(services, undefined, scope);
    const undisturbed = await tier1Rows(services);
    expect(undisturbed.obs_web).not.toEqual([]);
    for (const [table, rows] of disturbed) expect(rows.filter(isCompared)).toEqual(undisturbed[table]);
  }

  it('waits out throttling, and resumes a body that is reset', async () => {
    put('site', 200);
    faults.push(refuse(503, 'SlowDown'), reset(), refuse(503, 'SlowDown'), reset());
    expect(await runTier1(services, undefined, scope)).toMatchObject({ read: 200, ingested: 200, damaged: 0 });
    expect(faults).toEqual([]);
    expect(requests.at(-1)?.headers.range).toMatch(/^bytes=[1-9]/);
    await expectUndisturbedRows();
  });

  it.each([1, 2])('resumes a gzipped body that is reset at seeded points (seed %i)', async (seed) => {
    const random = seededRandom(seed);
    writeTree(join(root, MAIN), { [rawKey('2024040100')]: jsonlGz(webMeasurements(100, `seed${seed}-`)) });
    const resetAnywhere = () => reset(undefined, random.between(0.05, 0.95));
    faults.push(resetAnywhere(), refuse(503, 'SlowDown'), resetAnywhere());
    expect(await runTier1(services, undefined, scope)).toMatchObject({ read: 100, ingested: 100, damaged: 0 });
    expect(faults).toEqual([]);
    await expectUndisturbedRows();
  });

  it('never joins two contents of an object that is replaced while it is read', async () => {
    put('old', 200);
    const attempt = await planned();
    faults.push(reset(() => put('new', 210)));
    await expect(attempt()).rejects.toMatchObject({
      name: 'TransientError',
      message: expect.stringMatching(/replaced/),
    });
    expect(await attempt()).toMatchObject({ ingested: 210, rejected: 0, failed: 0 });
    expect((await hostnames()).filter((name) => name.startsWith('new'))).toHaveLength(210);
    expect(await runTier1(services, undefined, scope)).toMatchObject({ pending: 0 });
    // What was read of the first content stays.
    await expectUndisturbedRows(({ input }) => !input.includes('//old'));
  });

  it('records a refusal as failed, and reads the object on the next run', async () => {
    put('site', 1);
    faults.push(refuse(403, 'AccessDenied'));
    expect(await runTier1(services, undefined, scope)).toMatchObject({ failed: 1 });
    expect(await runTier1(services, undefined, scope)).toMatchObject({ failed: 0, ingested: 1 });
    await expectUndisturbedRows();
  });
});
