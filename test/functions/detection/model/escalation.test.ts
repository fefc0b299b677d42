// A method that is added to a block which let some observers through. Each case has a country and sites of its own.
import { beforeAll, expect, test } from 'vitest';
import { seededRandom } from '../../../../cli/synthetic/random.js';
import { cause, type Influence, loss, visitsOf } from '../../../../cli/synthetic/world.js';
import { DAY, HOUR } from '../../../../functions/platform/time.js';
import { alertsOf } from '../../../support/model.js';

const START = Date.UTC(2025, 5, 1) / 1000;
const [FIRST, SECOND, END] = [START + 2 * DAY, START + 5 * DAY + 10 * HOUR, START + 7 * DAY];
const COUNTRIES = ['XA', 'XB', 'XC', 'XD', 'XE', 'XF'];
const RELEASES = ['5.1.0', '5.2.0', '5.2.1'];
const urlsOf = (probe_cc: string) =>
  [0, 1, 2, 3, 4, 5].map((index) => `https://${probe_cc.toLowerCase()}${index}.example/`);
const since = (from: number, probe_cc: string, sites = 1) => ({
  probe_cc,
  urls: urlsOf(probe_cc).slice(0, sites),
  range: { from, to: END },
});
const sometimes =
  (share: number, influence: Influence): Influence =>
  (visit, random) =>
    random.chance(share) ? influence(visit, random) : visit;

let events: ReturnType<typeof alertsOf>;
const newsIn = (probe_cc: string) => events.filter((event) => event.probe_cc === probe_cc && event.kind === 'blocking');

beforeAll(() => {
  const influences = [
    loss(0.02),
    sometimes(0.6, cause('tls_reset', since(FIRST, 'XA', 2))),
    cause('dns_injection', since(SECOND, 'XA')),
    cause('dns_injection', { ...since(SECOND + 5 * HOUR, 'XA'), urls: urlsOf('XA').slice(1, 2) }),
    sometimes(0.5, cause('tls_reset', since(FIRST, 'XB'))),
    sometimes(0.2, cause('dns_nxdomain', since(FIRST, 'XB'))),
    cause('tls_reset', since(FIRST, 'XC')),
    cause('dns_injection', since(SECOND, 'XC')),
    sometimes(0.6, cause('tls_reset', since(FIRST, 'XD'))),
    cause('tcp_timeout', { ...since(SECOND, 'XD', 6), range: { from: SECOND, to: SECOND + 12 * HOUR } }),
    sometimes(0.6, cause('tls_reset', { ...since(FIRST, 'XE'), range: { from: FIRST, to: SECOND } })),
    sometimes(0.6, cause('tcp_timeout', since(SECOND, 'XE'))),
    sometimes(0.4, cause('tls_reset', since(FIRST, 'XF'))),
    ((visit, random) =>
      visit.probe.software_version === RELEASES[0]
        ? cause('tcp_timeout', since(SECOND, 'XF'))(visit, random)
        : visit) satisfies Influence,
  ];
  const world = {
    range: { from: START, to: END },
    urls: COUNTRIES.flatMap(urlsOf),
    urlShare: (url: string, { probe_cc }: { probe_cc: string }) => +urlsOf(probe_cc).includes(url),
    networks: COUNTRIES.map((probe_cc) => ({ probe_cc, probe_asn: 64500, probes: 24, sessionsPerHour: 2 })),
    releases: RELEASES,
    influences,
  };
  events = alertsOf([...visitsOf(world, seededRandom(1))]);
});

test('lookups that are forged on top of a partial filter are one new event, for all its sites', () => {
  expect(newsIn('XA')).toMatchObject([
    { targets: ['xa0.example', 'xa1.example'], ended_at: null },
    { targets: ['xa0.example', 'xa1.example'], ended_at: null, blocks: [{ layers: ['dns'] }, { layers: ['dns'] }] },
  ]);
  const { started_at, detected_at } = newsIn('XA')[1]!;
  expect(Math.abs(started_at - SECOND)).toBeLessThanOrEqual(2 * HOUR);
  expect(detected_at - SECOND).toBeLessThanOrEqual(24 * HOUR);
});

test.each([
  ['a partial block that has had two methods from the start', 'XB'],
  ['a second method on a block that left no access', 'XC'],
  ['an outage of the network during a partial block', 'XD'],
  ['a method that replaces another and takes no more access', 'XE'],
  ['a defective release during a partial block', 'XF'],
])('%s is no new event', (_, probe_cc) => expect(newsIn(probe_cc)).toHaveLength(1));
