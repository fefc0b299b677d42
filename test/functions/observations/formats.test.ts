import { spawnSync } from 'node:child_process';
import { constants, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../../functions/observations/limits.js';
import { can, jsonl, jsonlGz, lz4Of, postcan, tarOf } from '../../support/archives.js';
import { request, webMeasurement, webMeasurements } from '../../support/measurements.js';
import { readAll, rowsOf } from './observing.js';

const long = webMeasurement(
  'long.example',
  {},
  { requests: [request('https://long.example/', { body: '<p>"é" {\n'.repeat(900) })] },
);
const three = [...webMeasurements(2), long];
const ids = three.map((each) => rowsOf(each).shared.measurement_id);
const text = jsonl(three).toString();
const posts = Object.fromEntries(
  three.map((each, index) => [`20240301100010.00000${index}_IT_webconnectivity_0123456789abcdef`, each]),
);
const pretty = (value: unknown) => JSON.stringify(value, null, 2);

const FORMS = {
  JSONL: Buffer.from(text),
  'JSONL with CRLF, a byte-order mark and blank lines': Buffer.from(`\ufeff\r\n${text.replaceAll('\n', '\r\n \r\n')}`),
  'JSONL with CR alone': Buffer.from(text.replaceAll('\n', '\r')),
  'JSONL with CR alone and a last newline': Buffer.from(`${text.replaceAll('\n', '\r')}\n`),
  'JSONL with no last newline': Buffer.from(text.trim()),
  "Python's NaN in place of null": Buffer.from(text.replaceAll('"control_failure":null', '"control_failure":NaN')),
  gzip: jsonlGz(three),
  'gzip members, joined and padded': Buffer.concat([...three.map((each) => jsonlGz([each])), Buffer.alloc(700)]),
  'pretty-printed objects': Buffer.from(three.map(pretty).join('\n')),
  'objects printed with no indent': Buffer.from(three.map(pretty).join('\n').replace(/^ +/gm, '')),
  'objects printed with tabs and CRLF': Buffer.from(JSON.stringify(three, null, '\t').replaceAll('\n', '\r\n')),
  'a pretty-printed list': Buffer.from(pretty(three)),
  'a list on one line': Buffer.from(JSON.stringify(three)),
  "replies of OONI's API": jsonl(
    three.map((each) => ({ test_name: each.test_name, raw_measurement: JSON.stringify(each) })),
  ),
  'a plain postcan': await postcan(posts),
  'a gzipped postcan': gzipSync(await postcan(posts)),
  'a can': await can({ 'a.json': jsonl(three.slice(0, 2)), '._a.json': 'junk', 'b.json': jsonl([long]) }),
  'an LZ4 report': lz4Of(text),
};

describe('formats', () => {
  it.each(Object.entries(FORMS))('reads %s, however its bytes arrive', async (_, bytes) => {
    for (const chunkSize of [7, 65_536])
      expect(await readAll(bytes, chunkSize)).toMatchObject({ ids, rejected: [], damage: '' });
  });

  it.skipIf(spawnSync('lz4', ['--version']).error)(
    'reads the linked blocks and checksums that the lz4 program writes',
    async () => {
      const input = jsonl(webMeasurements(150));
      const bytes = spawnSync('lz4', ['-c', '-B4', '-BD', '-BX', '--content-size'], { input }).stdout;
      expect(await readAll(bytes)).toMatchObject({ ids: (await readAll(input)).ids, damage: '' });
      bytes[bytes.length - 1]! ^= 1;
      expect((await readAll(bytes)).damage).toMatch(/checksum/);
    },
  );

  it('rejects a bad line by its number and goes on', async () => {
    const noTime = JSON.stringify(webMeasurement('a.example', { measurement_start_time: '1900-01-01 00:00:00' }));
    const result = await readAll(`{"test_name": "cut\n\n{}\n[1]\n${noTime}\n{"format":"yaml","content":""}\n${text}`);
    expect(result.ids).toEqual(ids);
    expect(result.rejected).toEqual([
      [1, 'invalid_json'],
      [3, 'not_a_measurement'],
      [4, 'not_a_measurement'],
      [5, 'no_start_time'],
      [6, 'yaml_post'],
    ]);
  });

  it.each(['\n', '\r\n', '\r'])('numbers lines that end in %j alike, wherever a chunk ends', async (end) => {
    for (const chunkSize of [1, 3, 4, 5, 64])
      expect((await readAll(['[1]', '', '[2]', '[3]'].join(end), chunkSize)).rejected.map(([line]) => line)).toEqual([
        1, 3, 4,
      ]);
  });

  it('joins each entry of a YAML report to its header', async () => {
    const header =
      '# a comment\n---\nprobe_cc: NO\nprobe_asn: AS64496\nstart_time: 1441320103.0\ntest_name: HTTP Invalid Request Line\n...\n';
    const entries =
      '---\nprobe_cc: SE\ntest_start_time: 1441320110.5\nreport:\n  sent: [!!binary /w==]\n...\n...\n---\nnull\n...\n---\nsent: ["cut';
    const { measurements, rejected } = await readAll(await can({ 'r.yaml': header + entries }));
    expect(measurements).toMatchObject([
      {
        probe_cc: 'NO',
        test_name: 'http_invalid_request_line',
        start: 1441320110,
        keys: { sent: [{ format: 'base64', data: '/w==' }] },
      },
    ]);
    expect(rejected).toEqual([
      [15, 'not_a_measurement'],
      [18, 'invalid_yaml'],
    ]);
  });

  it('gives an entry of a YAML report the identity of its conversion to JSON', async () => {
    const yaml = `---
{probe_cc: NO, probe_asn: AS64496, start_time: 1441320103.7, test_name: HTTP Header Field Manipulation, software_version: 1.3.1}
...
---
test_start_time: 1441320110.5
test_runtime: 0.47894883155822754
requests:
- request: {url: 'shttp://192.0.2.1', headers: [[hOsT, [a.example, b.example]]], body: null}
  response: {code: 200, headers: [], body: !!binary aABp}
...
`.replace('NO', "'NO'");
    const request = { url: 'http://192.0.2.1', headers: { hOsT: 'a.example' }, tor: { is_tor: true, exit_ip: null } };
    const converted = {
      probe_cc: 'NO',
      probe_asn: 'AS64496',
      test_name: 'http_header_field_manipulation',
      software_version: '1.3.1',
      test_start_time: '2015-09-03 22:41:43',
      measurement_start_time: '2015-09-03 22:41:50',
      test_runtime: 0.4789488316,
      test_keys: { requests: [{ request, response: { code: 200, headers: {}, body: 'hi' } }] },
    };
    expect((await readAll(yaml)).ids).toEqual([rowsOf(converted).shared.measurement_id]);
  });

  it.each([
    ['on a new line', '\n'],
    ['straight after it', ''],
  ])('rejects a pretty-printed measurement cut anywhere, and reads those that follow %s', async (_, gap) => {
    const [before, whole] = [pretty(three[0]), pretty(three[1])];
    for (let length = 1; length < whole.length - 1; length += length < 60 ? 1 : 23) {
      const cut = whole.slice(0, length);
      // Here the next measurement reads as the value of a key, which is valid so far.
      if (gap === '' && /\n {2}"\w+": ?$/.test(cut)) continue;
      const result = await readAll(`${before}\n${cut}${gap}${three.map(pretty).join('\n')}`, 500);
      expect({ cut: cut.slice(-30), ids: result.ids, rejected: result.rejected }).toEqual({
        cut: cut.slice(-30),
        ids: [ids[0], ...ids],
        rejected: [[before.split('\n').length + 1, 'invalid_json']],
      });
    }
  });
});

describe('damage', () => {
  it('keeps every line before a cut in gzip, and all but the last buffer before a corrupt byte', async () => {
    const flushed = (bytes: Buffer | string) => gzipSync(bytes, { finishFlush: constants.Z_FULL_FLUSH });
    expect(await readAll(flushed(text))).toMatchObject({ ids, damage: expect.stringMatching(/cut off/) });
    const many = jsonl(webMeasurements(100));
    for (const bytes of [
      [flushed(many), Buffer.alloc(900, 0xff)],
      [gzipSync(many), Buffer.from('junk')],
    ]) {
      const result = await readAll(Buffer.concat(bytes));
      expect(result.damage).toMatch(/damaged/);
      expect(result.ids.length).toBeGreaterThan(80);
    }
  });

  it.each(['a plain postcan', 'a gzipped postcan', 'a can', 'an LZ4 report', 'gzip'] as const)(
    'reports %s cut anywhere, and keeps a prefix',
    async (form) => {
      const bytes = FORMS[form];
      let kept = 0;
      for (
        let length = 600;
        length < bytes.length - 1024 * Number(form === 'a plain postcan');
        length += Math.ceil(bytes.length / 40)
      ) {
        const result = await readAll(bytes.subarray(0, length));
        expect(result.damage).not.toBe('');
        expect(result.ids).toEqual(ids.slice(0, Math.max(kept, result.ids.length)));
        kept = result.ids.length;
      }
      expect(kept).toBeGreaterThanOrEqual(2);
    },
  );

  it('notices a tar that ends between two members', async () => {
    expect(await readAll((await tarOf({ 'a.json': text })).subarray(0, -1024))).toMatchObject({
      ids,
      damage: expect.stringMatching(/end marker/),
    });
  });

  it('never crashes or hangs on mutated bytes', async () => {
    const yaml = Buffer.from('---\ntest_name: x\nstart_time: 1441320103\n...\n---\na: &a [1, {b: 2}]\nc: *a\n...\n');
    const edits = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 6 });
    const property = fc.asyncProperty(fc.constantFrom(yaml, ...Object.values(FORMS)), edits, async (form, changes) => {
      const bytes = Buffer.from(form);
      for (const [at, byte] of changes) bytes[at % bytes.length] = byte;
      expect((await readAll(bytes, 1000)).ids.length).toBeLessThanOrEqual(3);
    });
    await fc.assert(property, { seed: 4, numRuns: 400 });
  });
});

describe('limits', () => {
  const withKeys = (keys: string) => `{"test_name":"x","test_start_time":"2024-03-01","test_keys":${keys}}`;

  it.each([
    ['too_large', () => 'x'.repeat(LIMITS.entryBytes + 1)],
    ['too_large', () => withKeys(`[${'{},'.repeat(LIMITS.values)}0]`)],
    ['too_deep', () => withKeys('['.repeat(100_000) + ']'.repeat(100_000))],
  ])('refuses a line as %s, and that line alone', async (cause, line) => {
    expect(await readAll(`${line()}\n${text}`)).toMatchObject({ ids, rejected: [[1, cause]] });
  });

  it('stops an object that expands without end, and keeps what came before', async () => {
    const bomb = Buffer.concat([FORMS.gzip, ...Array(40).fill(gzipSync(Buffer.alloc(2 ** 24, 'x')))]);
    expect(await readAll(bomb)).toMatchObject({ ids, damage: expect.stringMatching(/expands/) });
  });
});
