// Blocks as they happen in the field, one to a country: in sets, recurring, and lifted one by one.
import { beforeAll, expect, test } from 'vitest';
import type { Visit } from '../../../cli/synthetic/measurement.js';
import { fractionOf, seededRandom } from '../../../cli/synthetic/random.js';
import { cause, loss, PUBLIC_RESOLVER_ASN, reaches, visitsOf } from '../../../cli/synthetic/world.js';
import type { Services } from '../../../functions/platform/services.js';
import { DAY, fromIso, HOUR, stepsOf } from '../../../functions/platform/time.js';
import { type Block, listBlocks } from '../../../functions/queries/blocks.js';
import { type Event, listEvents } from '../../../functions/queries/events.js';
import { testServices } from '../../support/services.js';
import { detectEvents, insertRows, tier2Row } from '../../support/tier2-rows.js';

const START = Date.UTC(2025, 5, 1) / 1000;
const range = { from: START, to: START + 9 * DAY };
const ONSET = START + 4 * DAY + 13 * HOUR;
const during = (hours: number, after = 0) => ({ from: ONSET + after * HOUR, to: ONSET + (after + hours) * HOUR });
const hoursAfterOnset = (time: string | null) => (fromIso(time!) - ONSET) / HOUR;

// Each country has sites of its own, so that none explains another's failures.
const LISTS = {
  XA: 6,
  XB: 80,
  XC: 80,
  XD: 30,
  XE: 6,
  XF: 6,
  XG: 6,
  XH: 6,
  XI: 6,
  XJ: 6,
  XK: 6,
  XL: 6,
  XM: 6,
  XN: 8,
  XO: 6,
  XP: 6,
  XQ: 6,
  XR: 6,
};
type Country = keyof typeof LISTS;
const urlsOf = (probe_cc: Country, length: number = LISTS[probe_cc]) =>
  Array.from({ length }, (_, index) => `https://${probe_cc.toLowerCase()}${index}.example/`);
const hostsOf = (probe_cc: Country, length: number) =>
  urlsOf(probe_cc, length)
    .map((url) => new URL(url).host)
    .sort();
const of = (probe_cc: Country, sites: number, span = during(Infinity)) => ({
  probe_cc,
  urls: urlsOf(probe_cc, sites),
  range: span,
});
const PAGES = ['', 'about', 'report'].map((path) => `http://pages.example/${path}`);
const inXO = (url: string) => url.replace('pages', 'more-pages');
const BANNED = 'http://banned.example/';
const change = (reach: Parameters<typeof reaches>[0], changes: (visit: Visit) => Partial<Visit>) => (visit: Visit) =>
  reaches(reach, visit) ? { ...visit, ...changes(visit) } : visit;
const usesIsp = ({ probe }: Visit) => probe.resolver_asn === probe.probe_asn;

const countries = Object.keys(LISTS) as Country[];
const world = {
  range,
  urls: [...countries.flatMap((probe_cc) => urlsOf(probe_cc)), ...PAGES, ...PAGES.map(inXO), BANNED],
  urlShare: (url: string, { probe_cc }: { probe_cc: string }) => {
    if (url === BANNED) return +['XQ', 'XR'].includes(probe_cc);
    if (url.includes('more-pages')) return +(probe_cc === 'XO');
    if (PAGES.includes(url)) return probe_cc === 'XH' ? 0.8 : 0;
    return url.includes(`//${probe_cc.toLowerCase()}`) ? Math.min(1, 9 / LISTS[probe_cc as Country]) : 0;
  },
  networks: countries.map((probe_cc) => ({
    probe_cc,
    probe_asn: 64500,
    probes: 24,
    sessionsPerHour: 1.4,
    peakHour: 15,
  })),
  influences: [
    loss(0.01),
    ...[0, 24, 48, 72].map((after) => cause('tls_reset', of('XA', 3, during(4, after)))),
    cause('tls_reset', of('XB', 20)),
    change({ urls: urlsOf('XC', 12) }, () => ({ hoster: 'shared' })),
    ...[0, 48].map((after) => cause('tcp_timeout', of('XC', 12, during(5, after)))),
    cause('tcp_timeout', of('XD', 27, during(48))),
    cause('dns_injection', of('XE', 5, during(48))),
    change({ probe_cc: 'XF' }, ({ probe, sessionStart }) => ({
      probe: {
        ...probe,
        resolver_asn: fractionOf(probe.name, sessionStart) < 0.2 ? PUBLIC_RESOLVER_ASN : probe.probe_asn,
      },
    })),
    cause('tls_reset', of('XF', 1)),
    change(of('XF', 1, range), (visit) => (usesIsp(visit) ? { outcome: 'dns_injection' } : {})),
    cause('tls_reset', of('XG', 1, during(48))),
    cause('tls_reset', { ...of('XG', 5), urls: urlsOf('XG', 5).slice(1) }),
    cause('http_blockpage', { urls: PAGES.slice(2), range: during(Infinity) }),
    change(of('XI', 1, during(48)), () => ({ isSlow: true })),
    cause('dns_nxdomain', of('XJ', 1, during(48))),
    cause('tls_reset', of('XM', 1), 0.35),
    cause('tcp_timeout', { probe_cc: 'XO', urls: PAGES.map(inXO), range: during(Infinity, 60) }),
    cause('http_blockpage', { urls: [inXO(PAGES[2]!)], range: during(60) }),
    ...[{ from: 0, to: ONSET - 2 * DAY }, during(Infinity)].map((span) => cause('tls_reset', of('XP', 1, span))),
    cause('http_blockpage', { urls: [BANNED], range: during(Infinity) }),
    cause('tls_reset', of('XN', 7, { from: 0, to: ONSET })),
  ],
};

const stranger = (probe_cc: Country, name: string, time: number, more: Partial<Visit>, probe_asn = 64500): Visit => ({
  probe: { probe_cc, probe_asn, resolver_asn: probe_asn, software_version: '4.0.0', name, sendsId: false },
  ...{ url: urlsOf(probe_cc, 1)[0]!, time, outcome: 'ok', ...more },
});
const timeout = { outcome: 'tcp_timeout' } as const;
const random = seededRandom(5);
const visits = [
  ...visitsOf(world, seededRandom(11)),
  ...[-40, 53, 53.2].map((hours) => stranger('XJ', `chance ${hours}`, ONSET + hours * HOUR, timeout)),
  // A small network of XK fails four times in one night.
  ...stepsOf(range, 4 * HOUR).map((time) => stranger('XK', 'small', time, {}, 64501)),
  ...[3.1, 3.9, 5, 6.2].map((hours) => stranger('XK', 'small', ONSET + hours * HOUR, timeout, 64501)),
  // One probe sends most of XL's sessions, and all of one network's, until it is switched off.
  ...Array.from({ length: 900 }, () => stranger('XL', 'busy', random.between(START, ONSET), {}, 64501)),
];

// The resolver of XS's network breaks for 14 hours, while a public one works.
const broken = { asns: [64502], range: during(14, 30) };
visits.push(
  ...visitsOf(
    {
      range,
      urls: Array.from({ length: 12 }, (_, index) => `https://other${index}.example/`),
      networks: [{ probe_cc: 'XS', probe_asn: 64502, probes: 24, sessionsPerHour: 1.4 }],
      influences: [loss(0.03), change(broken, (visit) => (usesIsp(visit) ? { outcome: 'dns_nxdomain' } : {}))],
    },
    seededRandom(12),
  ),
);

let services: Services;
let events: Event[];
let blocks: Block[];
const newsIn = (probe_cc: Country) =>
  events.filter((event) => event.probe_cc === probe_cc && ['blocking', 'shutdown', 'standing'].includes(event.kind));
const blocksIn = (probe_cc: Country) =>
  blocks.filter((block) => block.probe_cc === probe_cc && block.kind === 'blocking');

beforeAll(async () => {
  services = await testServices();
  await insertRows(services.db, visits.map(tier2Row), [range]);
  await detectEvents(services);
  [events, blocks] = [await listEvents(services.db), await listBlocks(services.db)];
});

function expectOne(probe_cc: Country, expected: object, withinHours: number) {
  expect(newsIn(probe_cc)).toMatchObject([{ kind: 'blocking', ...expected }]);
  const [event] = newsIn(probe_cc) as [Event];
  expect(hoursAfterOnset(event.detected_at)).toBeLessThanOrEqual(withinHours);
  expect(Math.abs(hoursAfterOnset(event.started_at))).toBeLessThanOrEqual(2);
  return event;
}
const expectEnd = ({ ended_at }: Pick<Event, 'ended_at'>, hours: number) =>
  expect(Math.abs(hoursAfterOnset(ended_at) - hours)).toBeLessThanOrEqual(2);

test('three sites that fail for four hours each day are one event with intervals, found on the first', () => {
  expectEnd(expectOne('XA', { targets: hostsOf('XA', 3), n_intervals: 4 }, 4), 76);
});

test('a set of seldom tested sites is declared early, and each is named as it is measured', () => {
  expectOne('XB', { targets: hostsOf('XB', 20), status: 'ongoing' }, 6);
});

test('seldom tested sites on one address, which fail twice for five hours, are one event', () => {
  const event = expectOne('XC', { status: 'ended' }, 5);
  expect(hostsOf('XC', 12)).toEqual(expect.arrayContaining(event.targets));
  expectEnd(event, 53);
});

test('a filter that spares three sites is a block, which ends', () => {
  expectOne('XD', { targets: hostsOf('XD', 27), status: 'ended' }, 5);
  // The first vote of one seldom tested site after the end times out by chance.
  const ends = blocksIn('XD')
    .map(({ ended_at }) => ended_at)
    .sort();
  expectEnd({ ended_at: ends.at(-2)! }, 48);
});

test('five forged lookups on a list of six are a block, with one record for each site whatever the resolver', () => {
  expectEnd(expectOne('XE', { targets: hostsOf('XE', 5), n_blocks: 5 }, 6), 48);
});

test('a filter that takes away what an old block in DNS had left is news of its own', () => {
  expect(newsIn('XF')).toMatchObject([
    { kind: 'blocking', layers: ['tls'] },
    { kind: 'standing', layers: ['dns'], status: 'ongoing' },
  ]);
  expect(hoursAfterOnset(newsIn('XF')[0]!.detected_at)).toBeLessThanOrEqual(24);
});

test('one of five sites is freed, and the others go on', () => {
  expectOne('XG', { status: 'ongoing', freed_sites: ['xg0.example'] }, 4);
  const ended = blocksIn('XG').filter(({ status }) => status === 'ended');
  expect(ended).toMatchObject([{ target: 'xg0.example' }]);
  expectEnd(ended[0]!, 48);
});

test('a blockpage on one page of a host is a block of that page', () => {
  expectOne('XH', { inputs: PAGES.slice(2), n_blocks: 1 }, 6);
});

test('a site that slows down while the others do not is throttled', () => {
  expectEnd(expectOne('XI', { targets: ['xi0.example'], mechanisms: ['throttle'] }, 5), 48);
});

test('chance timeouts before and after a block in DNS move neither its dates nor its witnesses', () => {
  expectEnd(expectOne('XJ', { layers: ['dns'] }, 5), 48);
  const outcomes = new Map(visits.map((visit) => [tier2Row(visit).measurement_uid, visit.outcome]));
  const [{ witness_before, witness_during, witness_after }] = blocksIn('XJ') as [Block];
  expect([witness_before, witness_during, witness_after].map((uid) => outcomes.get(uid))).toEqual([
    'ok',
    'dns_nxdomain',
    'ok',
  ]);
});

test('a block of a third of the probes does not end and return as they take turns', () => {
  expect(newsIn('XM')).toMatchObject([{ kind: 'blocking', status: 'ongoing', n_intervals: 1 }]);
});

test('old blocks, which are seldom measured, all end, and together', () => {
  expect(newsIn('XN')).toMatchObject([{ kind: 'standing', targets: hostsOf('XN', 7), status: 'ended' }]);
  expectEnd(newsIn('XN')[0]!, 0);
});

test('a host with a blocked page that is later blocked whole is news again', () => {
  expect(newsIn('XO')).toMatchObject([
    { kind: 'blocking', inputs: [], layers: ['tcp'] },
    { kind: 'blocking', inputs: [inXO(PAGES[2]!)] },
  ]);
});

test('an old block that is lifted and imposed again pages', () => {
  expect(newsIn('XP').map(({ kind, status }) => `${kind} ${status}`)).toEqual(['blocking ongoing', 'standing ended']);
});

test('known blockpages in two countries at once are no outage', () => {
  for (const probe_cc of ['XQ', 'XR'] as const) expectOne(probe_cc, { targets: ['banned.example'] }, 8);
});

test('a resolver that breaks is a fault of its network, whatever else fails by chance', () => {
  const kinds = events.filter(({ probe_cc }) => probe_cc === 'XS').map(({ kind }) => kind);
  expect(new Set(kinds)).toEqual(new Set(['network_fault']));
});

test.each([
  ['four failures in a night on a small network', 'XK'],
  ['a busy probe that is switched off', 'XL'],
] as const)('%s is nothing', (_, probe_cc) => expect(newsIn(probe_cc)).toEqual([]));

test("each block's counts are those of tier 2 between its onset and its end", () => {
  const plain = blocks.filter(({ kind, mechanism }) => kind === 'blocking' && mechanism !== 'throttle');
  expect(plain.length).toBeGreaterThan(60);
  for (const { probe_cc, target, input, probe_asn, started_at, ended_at, n_measurements, n_blocked } of plain) {
    const own = visits
      .filter(({ probe }) => probe.probe_cc === probe_cc)
      .filter(
        ({ url, probe }) => (input ? url === input : url.includes(`//${target}/`)) && probe.probe_asn === probe_asn,
      )
      .filter(({ time }) => time >= fromIso(started_at) && (!ended_at || time < fromIso(ended_at)));
    expect({ target, n_measurements, n_blocked }).toEqual({
      target,
      n_measurements: own.length,
      n_blocked: own.filter(({ outcome }) => outcome !== 'ok').length,
    });
  }
});
