import { createHash } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { beforeEach, describe, expect, it, vi } from 'vitest';
import { runWindow } from '../../../cli/local/pipeline.js';
import { ingestedHours } from '../../../functions/ledger/hours.js';
import { outdatedObjects } from '../../../functions/ledger/objects.js';
import { readTimeline } from '../../../functions/ledger/snapshots.js';
import { splitIntoBatches } from '../../../functions/observations/batches.js';
import { ingest, plan } from '../../../functions/observations/handler.js';
import { NETTESTS } from '../../../functions/observations/nettests/registry.js';
import { fromIso } from '../../../functions/platform/time.js';
import { updateReference } from '../../../functions/reference/update.js';
import { can, jsonl, jsonlGz, postcan, rawKey, writeTree } from '../../support/archives.js';
import { runTier1, TIER1_TABLES, tier1Rows } from '../../support/ingest.js';
import { connect, measurement, request, webMeasurement, webMeasurements } from '../../support/measurements.js';
import { fingerprintFiles, folderWith } from '../../support/reference.js';
import { hasRealData, realData, testServices } from '../../support/services.js';

const services = await testServices();
const { db } = services;
const TABLES = [
  ...TIER1_TABLES,
  'measurement_uids',
  'rejected_input',
  ...['objects', 'ingests', 'hours', 'listings'].map((name) => `ledger_${name}`),
];
const REINGEST = { reingest_before: '2100-01-01' };
const uidAt = (time: string) => `${time}.000001_IT_webconnectivity_0123456789abcdef`;

async function empty() {
  for (const table of TABLES) await db.command(`TRUNCATE TABLE ${table}`);
}
async function column(name: string, table: string) {
  return (await db.query<any>(`SELECT ${name} AS value FROM ${table} FINAL ORDER BY value`)).map(({ value }) => value);
}
beforeEach(empty);

describe('copies', () => {
  it('falls back on the twin of a damaged postcan in the same run, and keeps the uids that it could read', async () => {
    const posts = webMeasurements(4);
    const uids = posts.map((_, index) => uidAt(`2024030110150${index}`));
    const whole = await postcan(Object.fromEntries(posts.map((post, index) => [uids[index], post])));
    const folder = folderWith({});
    writeTree(folder, {
      [rawKey('2024030110', { ending: '0.tar.gz' })]: whole.subarray(0, whole.length * 0.6),
      [rawKey('2024030110', { ending: '0.jsonl.gz' })]: jsonlGz(posts),
    });
    const run = () => runWindow({ ...services, paths: [folder] }, { tiers: [1] });
    expect(await run()).toMatchObject({ ingest: { objects: 2, damaged: 1, remaining: 0 } });
    const stored = await column('measurement_uid', 'measurements');
    expect([stored.length, stored.filter((uid) => uids.includes(uid))]).toEqual([4, uids.slice(0, 2)]);
    expect(await run()).toMatchObject({ ingest: { objects: 0 } });
  });

  it('stores the earliest real uid, whichever copy is read first', async () => {
    const one = webMeasurement();
    const files = {
      [rawKey('2024030110')]: jsonlGz([{ ...one, test_runtime: 0.6500101089 }]),
      [rawKey('2024030110', { ending: '0.tar.gz' })]: await postcan({ [uidAt('20240301100010')]: one }),
      [rawKey('2024030209', { ending: '0.tar.gz' })]: gzipSync(
        await postcan({ [uidAt('20240302090000')]: { ...one, report_id: 'again' } }),
      ),
      'download.json': JSON.stringify(one, null, 2),
    };
    const folder = folderWith(files);
    expect(await runTier1(services, [folder])).toMatchObject({ objects: 3, ingested: 3 });
    const together = await tier1Rows(services);
    expect(together.obs_web).toMatchObject([
      { measurement_uid: uidAt('20240301100010'), report_id: one.report_id, bucket_date: '2024-03-01T10' },
    ]);
    expect(await column('measurement_uid', 'measurement_uids')).toContain(uidAt('20240302090000'));

    for (const order of [Object.keys(files), Object.keys(files).reverse()]) {
      await empty();
      const elsewhere = folderWith(files);
      for (const file of order) await runTier1(services, [join(elsewhere, file)]);
      expect(await tier1Rows(services)).toEqual(together);
    }
  });

  it("gives an entry of a can OONI's own uid, and its day of arrival", async () => {
    const line = jsonl([webMeasurement('a.example', { measurement_start_time: '2019-05-04 10:00:00' })]);
    await runTier1(services, [
      folderWith({ 'canned/2019-05-05/web_connectivity.0.tar.lz4': await can({ 'r.json': line }) }),
    ]);
    const measurement_uid = `0120190504${createHash('shake128', { outputLength: 15 }).update(line).digest('hex')}`;
    expect((await tier1Rows(services)).measurements).toMatchObject([
      { measurement_uid, arrival_time: '2019-05-05T00:00:00Z', arrival_precision: 'day' },
    ]);
  });

  it('reads an overwritten object again and keeps what it held, even through a reingest', async () => {
    const folder = folderWith({ [rawKey('2024030110')]: jsonlGz(webMeasurements(3)) });
    await runTier1(services, [folder]);
    writeTree(folder, { [rawKey('2024030110')]: jsonlGz(webMeasurements(1, 'late')) });
    expect(await runTier1(services, [folder])).toMatchObject({ ingested: 1 });
    await runTier1(services, [folder], REINGEST);
    expect(await column('hostname', 'obs_web')).toEqual([
      'late0.example',
      'site0.example',
      'site1.example',
      'site2.example',
    ]);
  });
});

describe('the ledger', () => {
  it('accounts for every entry and file, and finds nothing to do the second time', async () => {
    const lines = Buffer.concat([
      jsonl([webMeasurement(), measurement('ndt', {}), measurement('signal', null)]),
      Buffer.from('{"probe_ip": 192.88.99.7}\n'),
    ]);
    const folder = folderWith({
      'REPORT.JSONL': lines,
      'notes.txt': 'hello',
      '.hidden.json': '{}',
      'list.csv.gz': 'x',
    });
    expect(await runTier1(services, [folder])).toMatchObject({
      listed: 1,
      skipped: 3,
      read: 4,
      ingested: 1,
      unsupported: 1,
      rejected: 2,
      observations: 3,
    });
    expect(await column('unsupported_tests', 'ledger_ingests')).toEqual([{ ndt: 1 }]);
    expect(await column('(line, cause)', 'rejected_input')).toEqual([
      [3, 'no_test_keys'],
      [4, 'invalid_json'],
    ]);
    expect(String(await column('detail', 'rejected_input'))).not.toContain('192.88');
    expect(await runTier1(services, [folder])).toMatchObject({ pending: 0, batches: [] });
    await expect(runTier1(services, [join(folder, 'missing')])).rejects.toMatchObject({ name: 'UsageError' });
  });

  it('keeps only the sites and networks that are named, and takes that for no full listing', async () => {
    const hosts = ['www.bbc.com', 'bbc.co.uk', 'notbbc.com', 'xn--bcher-kva.example'];
    const folder = folderWith({
      [rawKey('2024030110')]: jsonlGz([
        ...hosts.map((host) => webMeasurement(host)),
        webMeasurement('bbc.com', { probe_asn: 'AS64500' }),
        measurement('signal', {}),
      ]),
    });
    const scope = { sites: ['https://BBC.com/news', 'Bücher.example.', 'signal'], asns: ['as64496'] };
    expect(await runTier1(services, [folder], scope)).toMatchObject({ ingested: 4, filtered: 2 });
    expect(await column('probe_cc', 'ledger_listings')).toEqual([]);
    expect(await runTier1(services, [folder], { ...scope, asns: [64496] })).toMatchObject({ pending: 0 });
    expect(await runTier1(services, [folder], { asns: [64500] })).toMatchObject({ ingested: 1, filtered: 5 });
    expect(await runTier1(services, [folder])).toMatchObject({ ingested: 6 });
    await expect(runTier1(services, [folder], { sites: ['*.bbc.com'] })).rejects.toThrow(/a site is a hostname/);
  });

  it('does not take a filtered read for a whole one', async () => {
    const folder = folderWith({
      'a.jsonl': jsonl([webMeasurement(), webMeasurement('b.example', { probe_cc: 'FR' })]),
    });
    expect(await runTier1(services, [folder], { countries: ['fr'] })).toMatchObject({ ingested: 1, filtered: 1 });
    expect(await column('probe_cc', 'ledger_listings')).toEqual(['FR']);
    expect(await runTier1(services, [folder], { countries: ['FR'] })).toMatchObject({ pending: 0 });
    expect(await runTier1(services, [folder], { from: '2024-03-02' })).toMatchObject({ filtered: 2 });
    expect(await runTier1(services, [folder])).toMatchObject({ ingested: 2 });
    expect(await runTier1(services, [folder], { tests: ['signal'] })).toMatchObject({ pending: 0 });
  });

  it.each([
    ['', '/'],
    ['raw/20240301/10', '/'],
    ['raw/20240301/10/IT', 'IT/'],
    [rawKey('2024030110'), 'IT/web_connectivity'],
  ])('records that the path "%s" covers %s', async (path, covered) => {
    const paths = [join(folderWith({ [rawKey('2024030110')]: '' }), path)];
    await plan.run({ scope: {}, run_id: 'covering' }, { ...services, paths });
    expect(await column("concat(probe_cc, '/', test_name)", 'ledger_listings')).toEqual([covered]);
  });

  it('keeps the rows before damage, and reads the object again once it is replaced', async () => {
    const [head, tail] = [jsonlGz(webMeasurements(2)), jsonlGz(webMeasurements(1, 'last'))];
    const folder = folderWith({ 'a.jsonl.gz': Buffer.concat([head, tail.subarray(0, 50)]) });
    expect(await runTier1(services, [folder])).toMatchObject({ damaged: 1, ingested: 2, rejected: 0 });
    expect(await runTier1(services, [folder])).toMatchObject({ pending: 0 });
    writeTree(folder, { 'a.jsonl.gz': Buffer.concat([head, tail]) });
    expect(await runTier1(services, [folder])).toMatchObject({ damaged: 0, ingested: 3 });
  });

  it('records an object that cannot be read, reads the rest, and leaves it out of later rounds', async () => {
    const files = { 'a.jsonl': jsonl(webMeasurements(1)), 'b.jsonl': jsonl(webMeasurements(1, 'b')) };
    const own = { ...services, paths: [folderWith(files)] };
    const input = { scope: {}, run_id: 'failing', round: 0 };
    const planned = await plan.run(input, own);
    expect(await plan.run(input, own)).toEqual(planned);
    rmSync(join(own.paths[0]!, 'a.jsonl'));
    const batch = { scope: {}, plan_id: planned.plan_id, batch: 0 };
    const result = await ingest.run(batch, own);
    expect(result).toMatchObject({ objects: 2, failed: 1, ingested: 1 });
    const insertText = vi.fn();
    expect(await ingest.run(batch, { ...own, db: { ...db, insertText } })).toEqual(result);
    expect(insertText).not.toHaveBeenCalled();
    writeTree(own.paths[0]!, { 'a.jsonl': files['a.jsonl'] });
    expect(await plan.run({ ...input, round: 1 }, own)).toMatchObject({ pending: 0, remaining: 0 });
    expect(await plan.run({ ...input, run_id: 'next' }, own)).toMatchObject({ pending: 1 });
  });

  it('leaves an hour stale if it stops after writing rows, and ends as an undisturbed run does', async () => {
    const folder = folderWith({ [rawKey('2024030110')]: jsonlGz(webMeasurements(2)) });
    await runTier1(services, [folder]);
    const [hours, rows] = [await ingestedHours(db), await tier1Rows(services)];
    await empty();
    const insertText: typeof db.insertText = (text) =>
      text.table === 'obs_web' ? db.insertText(text) : Promise.reject(new Error('crash'));
    await expect(runTier1({ ...services, db: { ...db, insertText } }, [folder])).rejects.toThrow('crash');
    const [intent] = await ingestedHours(db);
    expect(intent?.hour).toBe(hours[0]?.hour);
    expect(intent?.digest).not.toBe(hours[0]?.digest);
    await runTier1(services, [folder]);
    expect([await ingestedHours(db), await tier1Rows(services)]).toEqual([hours, rows]);
  });

  it('stops at a signal without blaming the object', async () => {
    const signal = AbortSignal.abort(new Error('stop'));
    await expect(
      runTier1({ ...services, signal }, [folderWith({ 'a.jsonl': jsonl(webMeasurements(1)) })]),
    ).rejects.toThrow('stop');
    expect(await column('status', 'ledger_ingests')).toEqual([]);
  });

  it('deals a large backlog into bounded rounds of even batches', () => {
    const batches = splitIntoBatches(Array.from({ length: 3000 }, (_, index) => ({ size: (index % 20) * 2 ** 20 })));
    const sizes = batches.map((batch) => batch.reduce((sum, { size }) => sum + size, 0));
    expect(batches).toHaveLength(200);
    expect(batches.flat().length).toBeLessThan(3000);
    expect(Math.max(...sizes) / Math.min(...sizes)).toBeLessThan(1.1);
  });
});

describe('values', () => {
  it('stores odd values without failing their neighbours', async () => {
    const hostile = "a\tb\nc\\N'); DROP TABLE obs_web; --\0{x:String}";
    const keys = {
      tcp_connect: [connect('192.88.99.1', 70_000, { transaction_id: 2 ** 40, tags: [hostile, 'depth=999'] })],
      requests: [request('http://a.example/\ud800', { code: 1e30, headers: { Server: hostile } }, { t: '1e999' })],
      queries: [],
      tls_handshakes: [{ peer_certificates: [{ format: 'base64', data: 'AAAA' }] }],
    };
    const odd = webMeasurement(
      'a.example',
      { probe_id: 'é'.repeat(64), probe_asn: 'AS99999999999', measurement_start_time: '2012-01-01 00:00:01' },
      keys,
    );
    expect(await runTier1(services, [folderWith({ 'a.jsonl': jsonl([odd, webMeasurement()]) })])).toMatchObject({
      ingested: 2,
    });
    expect(
      await db.query("SELECT * FROM obs_web FINAL WHERE input = 'https://a.example/' ORDER BY observation_idx"),
    ).toMatchObject([
      {
        port: null,
        transaction_id: null,
        probe_asn: 0,
        tags: [hostile, 'depth=999'],
        measurement_start_time: '2012-01-01T00:00:01.000Z',
      },
      { tls_certificate_chain_length: 1, tls_end_entity_certificate_subject: null },
      {
        http_request_url: 'http://a.example/\ufffd',
        http_response_header_server: hostile,
        http_response_status_code: null,
        http_t: null,
      },
    ]);
  });

  it.skipIf(!hasRealData)("accounts for each real single measurement, and stores no probe's address", async () => {
    const result = await runTier1(
      services,
      ['measurements', 'legacy', 'simulated', 'archive/jsonl'].map((name) => join(realData, name)),
    );
    expect(result).toMatchObject({ read: 482, unsupported: 10, rejected: 1, damaged: 0 });
    expect(await column('cause', 'rejected_input')).toEqual(['no_test_keys']);
    expect(JSON.stringify(await tier1Rows(services))).not.toContain('192.0.2.77');
  });
});

describe('reingesting', () => {
  it('retires the rows and rejections that a newer parser no longer gives', async () => {
    const lines = [
      webMeasurement(),
      measurement('urlgetter', { tcp_connect: [connect('192.88.99.1', 80)] }),
      measurement('tor', {}),
    ];
    const folder = folderWith({ 'a.jsonl': jsonl(lines) });
    const broken = () => {
      throw new TypeError('a fault');
    };
    const parserWith = (changes: object) =>
      vi
        .spyOn(NETTESTS, 'get')
        .mockImplementation((name) => (changes as any)[name] ?? Map.prototype.get.call(NETTESTS, name));
    parserWith({ web_connectivity: () => ({ web: [{ hostname: 'old' }, { hostname: 'old' }] }), tor: broken });
    await runTier1(services, [folder]);
    expect(await column('cause', 'rejected_input')).toEqual(['parser_error']);
    parserWith({ urlgetter: broken });
    await runTier1(services, [folder], REINGEST);
    vi.restoreAllMocks();
    expect(await column('hostname', 'obs_web')).toEqual(['site.example']);
    expect(await column('test_name', 'measurements')).toEqual(['tor', 'web_connectivity']);
    expect(await column('line', 'rejected_input')).toEqual([2]);
  });

  it("uses the fingerprints of a measurement's hour, and the current ones when asked to read again", async () => {
    const load = (count: number, asOf: string) =>
      updateReference(services, {
        set: 'fingerprints',
        source: folderWith(fingerprintFiles({ count })),
        asOf: fromIso(asOf),
      });
    await load(3, '2024-01-01');
    await load(4, '2024-06-01');
    const requests = [request('http://a.example/', { body: 'Blocked by order no. 3.' })];
    const folder = folderWith({ 'a.jsonl': jsonl([measurement('urlgetter', { requests })]) });
    await runTier1(services, [folder]);
    const before = await ingestedHours(db);
    expect(await column('http_fingerprints', 'obs_web')).toEqual([[]]);
    expect(await outdatedObjects(db)).toEqual({ older_parser: 0, older_fingerprints: 1, no_fingerprints: 0 });

    await runTier1(services, [folder], REINGEST);
    expect(await column('http_fingerprints', 'obs_web')).toEqual([['made.3']]);
    expect(await outdatedObjects(db)).toMatchObject({ older_fingerprints: 0 });
    expect(await ingestedHours(db)).not.toEqual(before);
    const timeline = await readTimeline(db, 'fingerprints');
    expect(timeline.at(fromIso('2024-03-01T10:00:00Z'))).toBe(timeline.current);
  });
});
