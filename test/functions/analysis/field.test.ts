// From raw measurements to verdicts and explanations, on inputs made here and, if they are present, on real ones.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { beforeAll, describe, expect, it } from 'vitest';
import { loadReference } from '../../../bench/accuracy.js';
import { score } from '../../../functions/analysis/handler.js';
import { createApp } from '../../../functions/api/app.js';
import { outdatedObjects } from '../../../functions/ledger/objects.js';
import { explainRejection } from '../../../functions/queries/explanation-rejection.js';
import { explainMeasurement } from '../../../functions/queries/explanation.js';
import { readStatus } from '../../../functions/queries/status.js';
import { runTier1 } from '../../support/ingest.js';
import {
  ADDRESS as A,
  connect,
  handshake,
  measurement,
  query,
  request,
  webMeasurement,
} from '../../support/measurements.js';
import { hasRealData, realData, scratchFolder, testServices } from '../../support/services.js';

const TIMEOUT = 'generic_timeout_error';
const { control } = webMeasurement().test_keys;
const web = (host: string, keys: object) =>
  measurement('web_connectivity', { control, ...keys }, { input: `https://${host}/`, test_version: '0.4.3' });
const reached = (host: string) => ({ queries: [query(host, [A])], tcp_connect: [connect(A, 443)] });
const events = (...times: number[]) => [
  { operation: 'connect', address: `${A}:443`, t: 0.1 },
  ...times.map((t) => ({ operation: 'read', num_bytes: 300, t })),
  { operation: 'tls_handshake_done', t: 10 },
];
const sent = [
  'ABCD / HTTP/1.1\n\r',
  'A B C D\r\n',
  `${'A'.repeat(1024)} / HTTP/1.1\n\r`,
  'GET / HTTP/abc\r\n',
  'GET cache_object://x\n\r',
];
const echoes = (received: string[], more = {}) => measurement('http_invalid_request_line', { sent, received, ...more });

const MADE: Record<string, [raw: object, verdicts: string]> = {
  old_lookup: [
    web('old.example', { queries: [], dns_experiment_failure: 'dns_name_error' }),
    'old.example likely_blocked dns.nxdomain',
  ],
  old_certificate: [
    web('mitm.example', {
      ...reached('mitm.example'),
      requests: [
        request('https://mitm.example/', {}, { response: {}, failure: 'ssl_error: certificate verify failed' }),
      ],
    }),
    'mitm.example likely_blocked tls.mitm.ca_signed',
  ],
  stalled_body: [
    web('body.example', {
      ...reached('body.example'),
      requests: [request('https://body.example/')],
      http_experiment_failure: TIMEOUT,
    }),
    'body.example impaired throttle',
  ],
  trickle: [
    web('drip.example', {
      ...reached('drip.example'),
      tls_handshakes: [handshake(`${A}:443`, 'drip.example', { failure: TIMEOUT, t: 10 })],
      network_events: events(1, 4),
    }),
    'drip.example impaired throttle',
  ],
  slow: [
    {
      ...web('slow.example', {
        ...reached('slow.example'),
        tls_handshakes: [handshake(`${A}:443`, 'slow.example', { t0: 1, t: 10 })],
        requests: [request('https://slow.example/', {}, { t: 10 })],
      }),
      test_runtime: 38,
    },
    'slow.example ok',
  ],
  pool: [
    measurement('telegram', {
      tcp_connect: [1, 2, 3, 4, 5, 6].map((at) =>
        connect(`192.88.97.${at}`, 443, { failure: at > 2 ? TIMEOUT : null }),
      ),
    }),
    'telegram/dc_pool impaired tcp.timeout',
  ],
  website_of_app: [webMeasurement('telegram.org'), 'telegram.org ok'],
  openvpn: [
    measurement('openvpn', { success: false, failure: TIMEOUT }, { input: 'openvpn://riseup.corp/?transport=udp' }),
    'openvpn/riseup likely_blocked tunnel.bootstrap',
  ],
  riseupvpn: [
    measurement('riseupvpn', { api_status: 'ok', transport_status: { obfs4: 'blocked', openvpn: 'ok' } }),
    'riseupvpn/api ok, riseupvpn/obfs4 likely_blocked tunnel.bootstrap, riseupvpn/openvpn ok',
  ],
  torsf: [
    measurement('torsf', { bootstrap_time: 0, failure: TIMEOUT }),
    'torsf/bootstrap likely_blocked tunnel.bootstrap',
  ],
  timed_psiphon: [
    measurement('psiphon', { bootstrap_time: 60, failure: TIMEOUT }),
    'psiphon/tunnel likely_blocked tunnel.bootstrap',
  ],
  reset_in_russian: [
    web('reset.example', {
      ...reached('reset.example'),
      http_experiment_failure: 'unknown_failure: Удаленный хост принудительно разорвал существующее подключение.',
    }),
    'reset.example likely_blocked http.error',
  ],
  no_tor: [
    measurement('vanilla_tor', { success: false, failure: 'unknown_failure: exec: "tor": executable file not found' }),
    'vanilla_tor/bootstrap insufficient',
  ],
  unjudged_certificate: [
    measurement('urlgetter', {
      tls_handshakes: [handshake(`${A}:443`, 'lone.example', { failure: 'ssl_unknown_authority' })],
    }),
    'lone.example insufficient tls.certificate.unverified',
  ],
  silent_resolver: [
    measurement(
      'dnscheck',
      {
        lookups: {
          one: {
            tls_handshakes: [handshake(`${A}:853`, 'dot.example')],
            queries: [query('a.example', [], { engine: 'dot', failure: TIMEOUT })],
            failure: TIMEOUT,
          },
        },
      },
      { input: 'dot://dot.example' },
    ),
    'dot.example insufficient tls.timeout',
  ],
  first_openvpn: [
    measurement('openvpn', { provider: 'first', remote: `${A}:1194`, transport: 'udp', success_handshake: false }),
    'openvpn/first likely_blocked tunnel.bootstrap',
  ],
  empty: [measurement('tor', { targets: 7 }), ''],
  unsupported: [measurement('ndt', {}), ''],
  echoed: [echoes(sent), ''],
  altered: [echoes(sent.with(0, 'HTTP/1.1 400 Bad Request')), ''],
  unanswered: [echoes(sent.with(0, ''), { failure_list: [TIMEOUT] }), ''],
  replaced: [
    measurement('http_header_field_manipulation', { requests: [request('http://192.88.99.7/', { body: '' })] }),
    '',
  ],
};

const services = await testServices();
const explain = async (uid: string) => (await explainMeasurement(services.db, uid))!;
const verdictsOf = async (uid: string) =>
  (await explain(uid)).judgments
    .map(({ target, verdict, mechanism }) => `${target} ${verdict} ${mechanism}`.trim())
    .join(', ');
const field = join(realData, 'field');
const readJson = (path: string) => JSON.parse(readFileSync(path, 'utf8'));

beforeAll(async () => {
  const folder = scratchFolder();
  const write = (name: string, lines: unknown[]) =>
    writeFileSync(
      join(folder, name),
      lines.map((line) => (typeof line === 'string' ? line : JSON.stringify(line))).join('\n'),
    );
  write(
    'made.jsonl',
    Object.entries(MADE).map(([measurement_uid, [raw]]) => ({ ...raw, measurement_uid })),
  );
  write('bad.jsonl', [
    measurement('tor', null, { measurement_uid: 'keyless' }),
    '{"measurement_uid": "cut_off", "test_na',
  ]);
  if (hasRealData) {
    await loadReference(services, realData);
    const paths = ['reports', 'more-reports', 'measurements'].flatMap((kind) =>
      readdirSync(join(field, kind)).map((name) => [name, join(field, kind, name)] as const),
    );
    write(
      'real.jsonl',
      paths
        .filter(([name]) => name.endsWith('.json'))
        .map(([name, path]) => ({ ...readJson(path), measurement_uid: name })),
    );
  }
  await runTier1(services, hasRealData ? [folder, join(realData, 'archive/jsonl')] : [folder]);
  await score.run({ scope: {} }, services);
}, 120_000);

it.each(Object.entries(MADE))('judges %s', async (uid, [, verdicts]) => {
  expect(await verdictsOf(uid)).toBe(verdicts);
});

it('carries the timings of a slow site', async () => {
  expect(
    await services.db.query(
      "SELECT handshake_ms, fetch_ms, address FROM analysis_web_measurement WHERE measurement_uid = 'slow'",
    ),
  ).toEqual([{ handshake_ms: 9000, fetch_ms: 28_000, address: A }]);
});

describe('an explanation', () => {
  it("counts a pool's members", async () => {
    expect((await explain('pool')).judgments).toMatchObject([
      { reason: expect.stringContaining('4 of 6 failed'), pool: { tried: 6, lost: 4 } },
    ]);
  });

  it('claims no tampering where it cannot judge', async () => {
    expect((await explain('unjudged_certificate')).judgments[0]?.reason).toContain(
      'It saw a certificate that the probe did not accept, which alone shows neither blocking nor access. Why: ',
    );
  });

  it.each([
    ['empty', 'gave no observation', undefined],
    ['unsupported', 'The test ndt is unsupported', undefined],
    ['echoed', 'saw no tampering', false],
    ['altered', 'saw tampering', true],
    ['unanswered', 'could not tell', null],
    ['replaced', 'saw tampering', true],
  ])('of %s says "%s"', async (uid, words, seen) => {
    const { remark, tampering } = await explain(uid);
    expect([remark, tampering?.seen]).toEqual([expect.stringContaining(words), seen]);
  });

  it.each([
    ['keyless', 'no_test_keys, at bad.jsonl line 1'],
    ['cut_off', 'invalid_json, at bad.jsonl line 2'],
  ])('of %s names its rejection', async (uid, words) => {
    expect(await explainRejection(services.db, uid)).toContain(words);
  });
});

it('counts supported measurements that gave no observation', async () => {
  expect((await readStatus(services.db)).empty_tests).toEqual({ tor: 1 });
});

it('outdates only the objects that hold a test which has since been added', async () => {
  expect(await outdatedObjects(services.db)).toMatchObject({ older_parser: 0 });
  await services.db
    .command(`INSERT INTO ledger_ingests SELECT * REPLACE (map('torsf', 1) AS unsupported_tests, row_version + 1 AS row_version)
    FROM ledger_ingests WHERE object_key LIKE '%made.jsonl'`);
  expect(await outdatedObjects(services.db)).toMatchObject({ older_parser: 1 });
});

it('finds and filters an app and its website as one service', async () => {
  const app = createApp(services);
  const results = async (path: string) => ((await (await app.request(`/api/v1/${path}`)).json()) as any).results;
  const targets = async (site: string) =>
    (await results(`analysis?site=${site}&since=2024-03-01&until=2024-03-02`)).map(({ target }: any) => target).sort();
  expect(await results('sites?q=t.me')).toMatchObject([
    { site: 'telegram', targets: expect.arrayContaining(['telegram.org', 'telegram/dc_pool']) },
  ]);
  expect(await targets('telegram')).toEqual(['telegram.org', 'telegram/dc_pool']);
  expect(await targets('telegram.org')).toEqual(['telegram.org', 'telegram/dc_pool']);
  expect(await targets('openvpn')).toEqual(['openvpn/first', 'openvpn/riseup']);
});

describe.skipIf(!hasRealData)('measurements from the field', () => {
  it.each([
    ['reports', 9],
    ['more-reports', 5],
  ])('gets each fault in %s right', async (folder, count) => {
    const truth = parse<Record<string, string>>(readFileSync(join(field, folder, 'truth.tsv')), {
      columns: true,
      delimiter: '\t',
      relax_column_count: true,
    });
    expect(truth).toHaveLength(count);
    for (const { file = '', right_verdicts, layer } of truth) {
      expect((await explain(file)).judgments, file).toMatchObject([
        { verdict: expect.stringMatching(`^(${right_verdicts})$`), mechanism: expect.stringMatching(`^${layer}`) },
      ]);
    }
  });

  it.each([
    ['01202009215ac7d74f5a96e5d98466020157e88e', 'likely_blocked dns.refused'],
    ['0120200921932f00384d53b0ea78dfd2b08b9d0a', 'likely_blocked dns.refused'],
    ['0120200921f098005bb27001ad3c26ffaa3765e1', 'down dns.nxdomain'],
  ])("puts ooniprobe 2's failed lookup in %s on DNS", async (uid, verdict) => {
    expect(await verdictsOf(uid)).toContain(verdict);
  });

  // Model-labelled from each file's raw keys: the verdicts of its targets, or whether it saw tampering.
  it.each(
    Object.entries({
      AE_web_connectivity_234e6195: 'insufficient',
      BR_signal_3bde09d2: 'insufficient ok',
      CA_http_requests_756af4f2: 'ok',
      CN_vanilla_tor_94443a12: 'likely_blocked',
      DE_psiphon_84056c51: 'likely_blocked',
      ES_http_header_field_manipulation_bc70137c: 'false',
      IE_vanilla_tor_57b665ae: 'ok',
      IE_web_connectivity_bc31cc1b: 'ok',
      IE_web_connectivity_da38287f: 'ok',
      IR_http_header_field_manipulation_d996a7f9: 'true',
      IR_signal_d6650d9a: 'insufficient likely_blocked ok',
      IT_facebook_messenger_5c576875: 'insufficient ok',
      JP_whatsapp_e5932975: 'likely_blocked',
      RU_facebook_messenger_0c7ffbc3: 'insufficient',
      RU_telegram_cd1be8ae: 'ok',
      RU_tor_25d4ae60: 'impaired',
      RU_web_connectivity_566957a3: 'down',
      RU_web_connectivity_97188c33: 'blocked',
      TR_http_invalid_request_line_2780afde: 'false',
      US_http_invalid_request_line_b8128e24: 'true',
      US_psiphon_c93c617c: 'ok',
      US_telegram_015604da: 'ok',
      US_tor_099d1c43: 'ok',
      US_vanilla_tor_506d1fa1: 'ok',
      US_web_connectivity_43efa566: 'ok',
      US_web_connectivity_f01a3667: 'ok',
      US_whatsapp_3f312602: 'ok',
    }),
  )('%s is %s', async (name, expected) => {
    const { judgments, tampering } = await explain(`${name}.json`);
    const verdicts = [...new Set(judgments.map(({ verdict }) => verdict))].sort().join(' ');
    expect(verdicts || String(tampering?.seen)).toBe(expected);
  });
});
