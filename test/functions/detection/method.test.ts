import { beforeAll, describe, expect, test } from 'vitest';
import { baselineAlerts } from '../../../bench/scorecard/baseline.js';
import { scoreAlerts, summarise } from '../../../bench/scorecard/score.js';
import type { Outcome, Visit } from '../../../cli/synthetic/measurement.js';
import { fractionOf, seededRandom } from '../../../cli/synthetic/random.js';
import { cause, isWithin, loss, PUBLIC_RESOLVER_ASN, silence, visitsOf } from '../../../cli/synthetic/world.js';
import { buildVotes } from '../../../functions/detection/votes/build.js';
import type { Services } from '../../../functions/platform/services.js';
import { DAY, fromIso, HOUR, stepsOf } from '../../../functions/platform/time.js';
import { changepointsOfEvent, type Event, listEvents } from '../../../functions/queries/events.js';
import { describeEvent } from '../../../functions/queries/claims/event.js';
import { testServices } from '../../support/services.js';
import { detectEvents, insertRows, tier2Row } from '../../support/tier2-rows.js';

// One world of nine days, with a country for each case.
const START = Date.UTC(2025, 5, 1) / 1000;
const range = { from: START, to: START + 9 * DAY };
const ONSET = START + 5 * DAY + 12 * HOUR;
const during = (hours: number, after = 0) => ({ from: ONSET + after * HOUR, to: ONSET + (after + hours) * HOUR });
const [A, B, C, D, E] = [...'abcde'].map((name) => `https://${name}.example/`) as [
  string,
  string,
  string,
  string,
  string,
];
const COUNTRIES = [...'ABCDEFGHIJKLMNO'].map((letter) => `X${letter}`);
const notLoaded = { from: START + 4 * DAY, to: START + 4 * DAY + 20 * HOUR };

function stranger(
  probe_cc: string,
  probe: object,
  outcomeOf: (url: string) => Outcome,
  sessionStart?: number,
): Visit[] {
  const usual = {
    probe_cc,
    probe_asn: 64500,
    resolver_asn: 64500,
    software_version: '5.1.0',
    name: 'stranger',
    sendsId: false,
  };
  return stepsOf(during(72), HOUR).flatMap((time) =>
    [A, B, C, D, E].map((url) => ({ probe: { ...usual, ...probe }, url, time, sessionStart, outcome: outcomeOf(url) })),
  );
}

const world = {
  range,
  urls: [A, B, C, D, E],
  networks: COUNTRIES.flatMap((probe_cc) =>
    [64500, 64501].map((probe_asn) => ({
      probe_cc,
      probe_asn,
      probes: 15,
      sessionsPerHour: probe_cc < 'XE' ? 1.5 : 0.6,
    })),
  ),
  influences: [
    loss(0.01),
    cause('dns_injection', { probe_cc: 'XA', urls: [A, B], asns: [64500], range: during(40) }),
    cause('tls_reset', { probe_cc: 'XA', urls: [A, B], asns: [64501], range: during(20, 20) }),
    cause('tls_reset', { probe_cc: 'XB', urls: [A], range: during(Infinity) }, 0.36),
    cause('http_reset', { probe_cc: 'XC', urls: [B], range: during(5) }),
    silence({ probe_cc: 'XD', range: during(30) }),
    cause('tls_reset', { probe_cc: 'XE', urls: [A], range: { from: 0, to: ONSET } }),
    loss(0.45, { probe_cc: 'XF', asns: [64500], range: during(60) }),
    cause('server_refusal', { probe_cc: 'XG', urls: [A], range: during(Infinity) }),
    cause('tcp_timeout', { urls: [D], range: during(12, 40) }),
    (visit: Visit): Visit => {
      if (visit.time < ONSET + 2 * DAY || fractionOf(visit.probe.name) > 0.4) return visit;
      return {
        ...visit,
        probe: { ...visit.probe, software_version: '6.0.0' },
        outcome: visit.url === E ? 'tls_reset' : visit.outcome,
      };
    },
    (visit: Visit): Visit => {
      if (visit.probe.probe_cc !== 'XH') return visit;
      const usesIsp = fractionOf(visit.probe.name, 'dns') < (isWithin(visit.time, during(48)) ? 0.95 : 0.2);
      const probe = { ...visit.probe, resolver_asn: usesIsp ? visit.probe.probe_asn : PUBLIC_RESOLVER_ASN };
      return { ...visit, probe, outcome: usesIsp && visit.url === A ? 'dns_nxdomain' : visit.outcome };
    },
    cause('http_blockpage', { probe_cc: 'XI', urls: [A], range: during(Infinity) }),
    silence({ probe_cc: 'XC', range: notLoaded }),
    silence({ range: { from: START + 3 * DAY, to: START + 3 * DAY + 12 * HOUR } }, 0.03),
    cause('tls_reset', { probe_cc: 'XN', urls: [A], range: during(Infinity) }),
  ],
};

const failOnA = (url: string): Outcome => (url === A ? 'dns_nxdomain' : 'ok');
const visits = [
  ...visitsOf(world, seededRandom(7)),
  ...stranger('XJ', {}, () => 'tcp_timeout'),
  ...stranger('XK', {}, failOnA),
  ...stranger('XL', { sendsId: true }, failOnA),
  ...stranger('XM', {}, failOnA, ONSET),
  ...['1', '2', '3', '4'].flatMap((name) => [
    ...stranger('XO', { probe_asn: 0, name }, failOnA),
    ...stranger('ZZ', { name }, failOnA),
  ]),
];

let services: Services;
let events: Event[];
const pagesIn = (probe_cc: string) =>
  events.filter((event) => event.probe_cc === probe_cc && ['blocking', 'shutdown'].includes(event.kind));
const hoursAfterOnset = (time: string | null) => (fromIso(time!) - ONSET) / HOUR;

beforeAll(async () => {
  services = await testServices();
  const rows = visits.map((visit) => ({
    ...tier2Row(visit),
    fingerprints_snapshot: visit.time < ONSET ? 'old' : 'new',
  }));
  const others = COUNTRIES.filter((probe_cc) => probe_cc !== 'XC');
  const loads = [
    { from: START, to: notLoaded.from },
    { ...notLoaded, countries: others },
    { from: notLoaded.to, to: range.to },
  ];
  await insertRows(services.db, rows, loads);
  const flagged = visits.filter((visit) => visit.probe.probe_cc === 'XN' && visit.time >= ONSET && visit.url === A);
  const measurement_ids = flagged.map((visit) => tier2Row(visit).measurement_id);
  await services.db.insert('faulty_measurements', [{ start_hour: ONSET, measurement_ids, is_excluded: 1 }]);
  await detectEvents(services);
  events = await listEvents(services.db);
});

describe('what pages', () => {
  test('a staged block of two sites on two networks and layers is one event, which ends', async () => {
    const [event] = pagesIn('XA') as [Event];
    expect(pagesIn('XA')).toMatchObject([
      {
        targets: ['a.example', 'b.example'],
        asns: [64500, 64501],
        layers: ['dns', 'tls'],
        status: 'ended',
        confidence: 'high',
      },
    ]);
    expect(hoursAfterOnset(event.started_at)).toBeLessThanOrEqual(1);
    expect(hoursAfterOnset(event.detected_at)).toBeLessThanOrEqual(5);
    expect(Math.abs(hoursAfterOnset(event.ended_at) - 40)).toBeLessThanOrEqual(3);
    expect(describeEvent(event)).toMatch(
      /^a.example and b.example were blocked on AS64500 and AS64501 in XA from 1.:00 UTC on 6 June 2025 to/,
    );

    const changes = await changepointsOfEvent(services.db, event);
    expect(changes).toContainEqual(
      expect.objectContaining({
        probe_asn: 64501,
        block_type: 'tls_blocked',
        change_dir: 1,
        current_state: 'ok',
        tls_blocked: 1,
      }),
    );
    expect(changes).toContainEqual(
      expect.objectContaining({
        probe_asn: 64500,
        block_type: 'dns_isp_blocked',
        change_dir: -1,
        current_state: 'blk',
      }),
    );
  });

  test('its witnesses are measurements that worked, were blocked, and worked again', () => {
    const outcomes = new Map(
      visits
        .filter(({ probe }) => probe.probe_cc === 'XA')
        .map((visit) => [tier2Row(visit).measurement_uid, visit.outcome]),
    );
    const [{ witnesses_before, witnesses_during, witnesses_after }] = pagesIn('XA') as [Event];
    const seen = (uids: string[]) => [...new Set(uids.map((uid) => outcomes.get(uid)))].sort();
    expect([witnesses_before, witnesses_during, witnesses_after].map(seen)).toEqual([
      ['ok'],
      ['dns_injection', 'tls_reset'],
      ['ok'],
    ]);
  });

  test('a block of a third of the observers', () => {
    expect(pagesIn('XB')).toMatchObject([
      { targets: ['a.example'], layers: ['tls'], status: 'ongoing', ended_at: null },
    ]);
  });

  test('a block of five hours, and not the hours in which its country was not loaded', () => {
    expect(pagesIn('XC')).toMatchObject([
      { kind: 'blocking', targets: ['b.example'], layers: ['http'], status: 'ended' },
    ]);
  });

  test('a national shutdown, once', () => {
    expect(pagesIn('XD')).toMatchObject([{ kind: 'shutdown', is_national: true, targets: [], status: 'ended' }]);
    expect(Math.abs(hoursAfterOnset(pagesIn('XD')[0]!.ended_at) - 30)).toBeLessThanOrEqual(2);
  });
});

describe('what does not', () => {
  test.each([
    ['a block older than the data', 'XE', { kind: 'standing', targets: ['a.example'], status: 'ended' }],
    ['a lossy network', 'XF', { kind: 'network_fault', asns: expect.arrayContaining([64500]) }],
    ['a server that refuses a country', 'XG', { kind: 'server_refusal', targets: ['a.example'] }],
    ['a shift of resolvers over an old block', 'XH', { kind: 'standing', status: 'ongoing' }],
    ['a new fingerprint', 'XI', { kind: 'rule_change' }],
  ])('%s is recorded as that', (_, probe_cc, expected) => {
    expect(pagesIn(probe_cc)).toEqual([]);
    expect(events).toContainEqual(expect.objectContaining({ probe_cc, ...expected }));
  });

  test.each([
    ['a probe without an id that fails on everything for days', 'XJ'],
    ['a probe without an id that fails on one site', 'XK'],
    ['a probe with an id that fails on one site', 'XL'],
    ['one session that repeats itself', 'XM'],
    ['what the quality checks flagged', 'XN'],
    ['probes with AS0', 'XO'],
    ['probes with country ZZ', 'ZZ'],
  ])('%s', (_, probe_cc) => expect(pagesIn(probe_cc)).toEqual([]));

  test.each([
    ['a site that is down everywhere', 'd.example', 'site_down'],
    ['a defective release', 'e.example', 'probe_defect'],
  ])('%s', (_, target, kind) => {
    expect(events).toContainEqual(expect.objectContaining({ probe_cc: 'XA', kind, targets: [target] }));
    expect(events.filter((event) => event.kind === 'blocking' && event.targets.includes(target))).toEqual([]);
  });
});

test('on the scorecard it finds all with no false alert, and the plain CUSUM does worse', async () => {
  const planted = [
    { name: 'staged', kind: 'blocking', probe_cc: 'XA', targets: ['a.example', 'b.example'], range: during(40) },
    { name: 'partial', kind: 'blocking', probe_cc: 'XB', targets: ['a.example'], range: during(Infinity) },
    { name: 'short', kind: 'blocking', probe_cc: 'XC', targets: ['b.example'], range: during(5) },
    { name: 'shutdown', kind: 'shutdown', probe_cc: 'XD', targets: [], range: during(30) },
  ] as const;
  const alerts = COUNTRIES.flatMap(pagesIn).map((event) => ({
    ...event,
    detected_at: fromIso(event.detected_at),
    ended_at: null,
  }));
  expect(summarise([scoreAlerts(alerts, planted)])).toMatchObject({ found: 4, alertsPerEvent: 1, falseAlerts: 0 });
  expect(summarise([scoreAlerts(await baselineAlerts(services.db), planted)]).falseAlerts).toBeGreaterThan(10);
});

test('the views count a repeating session once an hour, and show no probe id', async () => {
  const visit = stranger('XP', { sendsId: true }, failOnA)[0]!;
  await insertRows(
    services.db,
    [0, 1, 2].map((second) => tier2Row({ ...visit, time: ONSET + second, sessionStart: ONSET })),
  );
  await buildVotes(services, range);
  const votes = await services.db.query("SELECT * FROM observer_votes WHERE probe_cc = 'XP'");
  expect(votes).toMatchObject([{ vote: 'blocked', layer: 'dns', n_measurements: 3, observer_kind: 'probe' }]);
  expect(JSON.stringify(votes)).not.toContain(tier2Row(visit).probe_id);
  expect(await services.db.query("SELECT * FROM cell_state WHERE probe_cc = 'XP'")).toMatchObject([
    { domain: 'a.example', n_measurements: 3, n_probes: 1, n_sessions: 1, dns_rule_counts: [[''], [3]] },
  ]);
});

test.each([
  { probe_cc: 'XQ', outcomes: ['tls_reset', 'ok'], vote: 'blocked' },
  { probe_cc: 'XR', outcomes: ['tls_reset', 'ok', 'ok', 'server_refusal'], vote: 'ok' },
] as const)(
  'an observer that finds $outcomes votes $vote, in the table and in the view',
  async ({ probe_cc, outcomes, vote }) => {
    const visit = stranger(probe_cc, { sendsId: true }, failOnA)[0]!;
    await insertRows(
      services.db,
      outcomes.map((outcome, second) => tier2Row({ ...visit, outcome, time: ONSET + second, sessionStart: ONSET })),
    );
    await buildVotes(services, range);
    for (const table of ['votes', 'observer_votes'])
      expect(await services.db.query(`SELECT vote FROM ${table} WHERE probe_cc = '${probe_cc}'`)).toEqual([{ vote }]);
  },
);
