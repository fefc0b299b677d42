import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { pack } from 'tar-stream';
import { describe, expect, it, onTestFinished } from 'vitest';
import { runWorkflow } from '../../../cli/local/pipeline.js';
import { pinSnapshot, readNetinfo, readTimeline } from '../../../functions/ledger/snapshots.js';
import { parseTime } from '../../../functions/platform/time.js';
import { runChecks } from '../../../functions/queries/health/checks.js';
import { updateReference } from '../../../functions/reference/update.js';
import { listen } from '../../support/http.js';
import { fingerprintFiles, folderWith } from '../../support/reference.js';
import { hasRealData, realData, testServices } from '../../support/services.js';

const LIST = 'url,category_code,category_description\nhttps://News.example/a,NEWS,News\n';

describe('fingerprints', async () => {
  const services = await testServices();
  const update = (files: Record<string, string | Uint8Array>, options = {}) =>
    updateReference(services, { set: 'fingerprints', source: folderWith(files), ...options });
  const good = fingerprintFiles({ count: 120, http: [{ pattern: ' two\r\nlines, "quoted" ' }] });
  const first = await update(good, { asOf: parseTime('2026-01-10') });

  it('keeps a pattern exactly, spaces and line breaks too', async () => {
    expect(await services.db.query("SELECT pattern FROM fingerprints_http WHERE name = 'made.120'")).toEqual([
      { pattern: ' two\r\nlines, "quoted" ' },
    ]);
  });

  it.each<[string, (text: string) => string]>([
    ['a byte-order mark and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
    ['semicolons', (text) => text.replaceAll(',', ';')],
    ['spaces after the commas', (text) => text.replaceAll(',', ', ')],
    ['tabs', (text) => text.replaceAll(',', '\t')],
    ['a title and empty rows', (text) => `DNS fingerprints, January\n\n${text.replace('\n', '\n,,,\n\n')}\n\n`],
    [
      'other letter cases',
      (text) =>
        text
          .replace(/^.*/, (header) => header.toUpperCase())
          .replaceAll(',isp,', ',ISP,')
          .replaceAll(',XA,', ', xa ,'),
    ],
  ])('reads a file with %s as the same snapshot', async (_, change) => {
    const result = await update({ ...good, 'fingerprints_dns.csv': change(good['fingerprints_dns.csv']) });
    expect(result).toMatchObject({ outcome: 'unchanged', snapshot_id: first.snapshot_id });
  });

  const withRow = (row: object, layer = 'http') => fingerprintFiles({ count: 120, [layer]: [row] });
  it.each<[string, Record<string, string | Uint8Array>, RegExp]>([
    [
      'a pattern that does not compile',
      withRow({ pattern_type: 'regexp', pattern: '(a' }),
      /http.csv line 122: made.120 does not compile/,
    ],
    [
      'a pattern that matches ordinary pages',
      withRow({ pattern: '<title>' }),
      /line 122: .* would match an ordinary page/,
    ],
    [
      'a pattern that matches any redirect',
      withRow({ location_found: 'header.location', pattern_type: 'prefix', pattern: 'https://' }),
      /would match/,
    ],
    [
      "a pattern that matches a CDN's addresses",
      withRow({ pattern_type: 'prefix', pattern: '104.' }, 'dns'),
      /dns.csv line 122: .* would match/,
    ],
    ['a new pattern type', withRow({ pattern_type: 'glob', pattern: 'x*y' }), /line 122: pattern_type: .*found "glob"/],
    ['an empty pattern', withRow({ pattern: '' }), /line 122: pattern: is empty/],
    ['a name used twice', withRow({ name: 'made.1', pattern: 'another blockpage' }), /made.1 is used twice/],
    [
      'a renamed column',
      { ...good, 'fingerprints_dns.csv': good['fingerprints_dns.csv'].replace('pattern,', 'value,') },
      /no header line with the columns/,
    ],
    [
      'another encoding',
      { ...good, 'fingerprints_dns.csv': Buffer.from(`${good['fingerprints_dns.csv']}é`, 'latin1') },
      /not UTF-8/,
    ],
    ['a missing file', { 'fingerprints_dns.csv': good['fingerprints_dns.csv'] }, /has no fingerprints_http.csv/],
    ['most rows gone', fingerprintFiles({ count: 20 }), /would lose or change 100 of its 120 rows/],
    ['four times the rows', fingerprintFiles({ count: 480 }), /would grow from 120 to 480/],
  ])('refuses %s, and keeps the last good revision', async (_, files, message) => {
    await expect(update(files)).rejects.toThrow(message);
    expect((await readTimeline(services.db, 'fingerprints')).current).toBe(first.snapshot_id);
  });

  it('fails a health check after a refusal, until a good revision comes', async () => {
    const check = async () => (await runChecks(services)).find(({ name }) => name === 'reference-fingerprints');
    await update({}).catch(() => undefined);
    expect(await check()).toMatchObject({ ok: false, detail: expect.stringContaining('refused') });
    await update(good);
    expect(await check()).toMatchObject({ ok: true });
  });

  it('does not show a snapshot whose last write did not happen', async () => {
    const insert: typeof services.db.insert = (table, rows) =>
      table === 'reference_snapshots' ? Promise.reject(new Error('crash')) : services.db.insert(table, rows);
    const source = folderWith(fingerprintFiles({ count: 121 }));
    await expect(
      updateReference({ ...services, db: { ...services.db, insert } }, { set: 'fingerprints', source }),
    ).rejects.toThrow('crash');
    expect(await services.db.query('SELECT count() AS n FROM fingerprints_dns')).toEqual([{ n: 120 }]);
  });

  it('gives each hour the snapshot of its time, the first to earlier hours, and a pinned one above both', async () => {
    const second = await update(fingerprintFiles({ count: 20 }), { asOf: parseTime('2026-02-01T10:20'), force: true });
    await pinSnapshot(services.db, {
      set: 'fingerprints',
      hours: [parseTime('2026-01-15T03')],
      snapshotId: second.snapshot_id,
    });
    const { at } = await readTimeline(services.db, 'fingerprints');
    const times = ['2020-01-01', '2026-02-01T10:59', '2026-02-01T11', '2026-01-15T03:30'];
    expect(times.map((time) => at(parseTime(time)))).toEqual(
      [first, first, second, second].map(({ snapshot_id }) => snapshot_id),
    );
  });
});

describe('test lists', () => {
  it('takes the global and country lists, counts bad rows, and keeps the previous load as citizenlab_flip', async () => {
    const services = await testServices();
    await updateReference(services, { set: 'test_lists', source: folderWith({ 'lists/global.csv': LIST }) });
    const source = folderWith({
      'lists/global.csv': LIST,
      'lists/XA.CSV': `${LIST}not a url,NEWS,\n`,
      'lists/00-LEGEND.csv': 'other',
    });
    const { skipped } = await updateReference(services, { set: 'test_lists', source });
    expect(skipped).toEqual(['lists/XA.CSV line 3: "not a url" is not an http(s) URL']);
    const row = { domain: 'news.example', url: 'https://News.example/a', category_code: 'NEWS' };
    expect(await services.db.query('SELECT * FROM citizenlab ORDER BY cc')).toEqual([
      { ...row, cc: 'ZZ' },
      { ...row, cc: 'xa' },
    ]);
    expect(await services.db.query('SELECT * FROM citizenlab_flip')).toEqual([{ ...row, cc: 'ZZ' }]);
  });
});

describe('remote sources', () => {
  it('fetches a repository at its head commit, records it, and does not fetch that commit again', async () => {
    const commit = 'c0ffee'.padEnd(40, '0');
    const tar = pack();
    tar.entry({ name: `lists-${commit}/lists/global.csv` }, LIST);
    tar.finalize();
    const replies: Record<string, string | Buffer> = {
      '/lists.git/info/refs?service=git-upload-pack': `001e# service=git-upload-pack\n00000155${commit} HEAD\0multi_ack\n`,
      [`/lists/archive/${commit}.tar.gz`]: gzipSync(await buffer(tar)),
    };
    const requests: string[] = [];
    const server = await listen(({ url }, _, response) => requests.push(url!) && response.end(replies[url!]));
    onTestFinished(server.close);
    const services = await testServices();
    const update = () => updateReference(services, { set: 'test_lists', source: `${server.url}/lists.git` });
    expect(await update()).toMatchObject({ outcome: 'updated', revision: commit, rows: 1 });
    expect(await update()).toMatchObject({ outcome: 'unchanged' });
    expect(requests.filter((url) => url.includes('archive'))).toHaveLength(1);
  });

  it('retries a rate limit in the workflow, and goes on to the next set after one that fails', async () => {
    const files: Record<string, string> = {
      ...fingerprintFiles(),
      'lists/global.csv': LIST,
      'lists/rs.csv': LIST,
      'all_as_org_map.json': '{"1": [["x"]]}',
    };
    let limited = 2;
    const server = await listen(({ url }, _, response) => {
      const body = files[url!.slice(1)];
      response.writeHead(url!.includes('fingerprints') && limited-- > 0 ? 429 : body ? 200 : 404).end(body);
    });
    onTestFinished(server.close);
    const services = await testServices(
      {},
      { reference: { fingerprints: server.url, test_lists: server.url, netinfo: server.url } },
    );
    const input = { sets: ['asnmeta', 'fingerprints', 'test_lists'] };
    await expect(runWorkflow('reference', { services, input, retryMs: 0 })).rejects.toMatchObject({
      name: 'ReferenceNotUpdated',
    });
    expect(await services.db.query('SELECT reference_set, n_rows FROM reference_snapshots ORDER BY 1')).toEqual([
      { reference_set: 'fingerprints', n_rows: 6 },
      { reference_set: 'test_lists', n_rows: 2 },
    ]);
    await runWorkflow('reference', { services, input: { sets: ['fingerprints'] } });
  });
});

it('reads the map of AS names, and refuses a netinfo file that is no database', async () => {
  const services = await testServices();
  const map = {
    64496: [
      ['Old', 'XA', '20200101', 'OLD-AS', 'ripe'],
      ['New', null, '20240301', 'NEW-AS', 'ripe'],
    ],
  };
  const source = folderWith({
    'all_as_org_map.json': JSON.stringify(map),
    '20240101-ip2country_as.mmdb.gz': gzipSync('not a database'),
  });
  await updateReference(services, { set: 'asnmeta', source });
  expect(await services.db.query('SELECT org_name, cc, changed FROM asnmeta ORDER BY changed')).toEqual([
    { org_name: 'Old', cc: 'XA', changed: '2020-01-01' },
    { org_name: 'New', cc: '', changed: '2024-03-01' },
  ]);
  await expect(updateReference(services, { set: 'netinfo', source })).rejects.toThrow(
    /20240101.* is not a gzipped MaxMind database/,
  );
});

it.skipIf(!hasRealData)('accepts the real reference data', async () => {
  const services = await testServices();
  const update = (set: any, folder: string) =>
    updateReference(services, { set, source: join(realData, 'reference', folder) });
  expect(await update('fingerprints', 'fingerprints')).toMatchObject({ rows: 226 + 1729 });
  expect((await update('test_lists', 'test-lists')).rows).toBeGreaterThan(20_000);
  expect(await readNetinfo(services.db, (await update('netinfo', 'netinfo')).snapshot_id)).toHaveLength(31_109);
});
