// Blocks as they happen in the field: in sets, recurring, and lifted one by one. Each case has a country of its own.
import type { Outcome, Probe, Visit } from '../../cli/synthetic/measurement.js';
import { fractionOf, seededRandom } from '../../cli/synthetic/random.js';
import {
  cause,
  change,
  type Influence,
  loss,
  type Network,
  PUBLIC_RESOLVER_ASN,
  type Reach,
  sessionsOf,
  visitsOf,
} from '../../cli/synthetic/world.js';
import { DAY, HOUR, startOfDay, type TimeRange } from '../../functions/platform/time.js';
import { METHODS, networksOf, Plot, START, urlsOf } from './plot.js';
import { type Conditions, drawConditions, type Scenario } from './scenario.js';

const QUIET_DAYS = 9;
const RANGE = { from: START, to: START + (QUIET_DAYS + 9) * DAY };

/** The sessions an hour of each network of each country. */
const COVERAGE: Readonly<Record<string, readonly number[]>> = {
  QM: [1.1, 0.3],
  QN: [1, 0.3],
  QO: [1.3],
  QP: [1.5, 0.5],
  QQ: [1.2, 0.8],
  QR: [1],
  QS: [0.5, 0.15],
  QT: [1.5, 0.4],
  QU: [1.2],
  QV: [1.4],
  QW: [1.3, 0.3],
  QX: [1.2, 0.15],
  QY: [1.2, 0.4],
  QZ: [5, 1.2, 0.3, 0.1, 0.04],
};

/** Every session tests the popular sites, and a tenth of the long list. */
const POPULAR = urlsOf('popular', 8);
const LISTED = urlsOf('listed', 200);
const SHORT_LIST = urlsOf('news', 6);
const PAGES = ['', 'about', 'reports/1'].map((path) => `http://pages.example/${path}`);
const [ONE_HOSTER, ONE_CDN, ELSEWHERE] = [LISTED.slice(0, 12), LISTED.slice(12, 27), LISTED.slice(27)];
const FILTERING_RESOLVER_ASN = 64510;

const asnOf = (probe_cc: string, index = 0): number => 65000 + (probe_cc.charCodeAt(1) - 65) * 10 + index;

function shareOf(url: string, { probe_cc }: Network): number {
  if (probe_cc === 'QQ' || SHORT_LIST.includes(url)) return +(probe_cc === 'QQ' && SHORT_LIST.includes(url));
  if (PAGES.includes(url)) return probe_cc === 'QU' ? 0.7 : 0;
  return POPULAR.includes(url) ? 1 : 0.1;
}

const shifted = ({ from, to }: TimeRange, seconds: number): TimeRange => ({ from: from + seconds, to: to + seconds });

/** Gives a share of the probes in reach another resolver. */
function resolver(reach: Reach, share: number, resolver_asn: number): Influence {
  return change(reach, ({ probe }) =>
    fractionOf(probe.name, resolver_asn) < share ? { probe: { ...probe, resolver_asn } } : {},
  );
}

const usesIsp = ({ probe }: Visit): boolean => probe.resolver_asn === probe.probe_asn;

function plantSets(plot: Plot): void {
  const { random } = plot;
  const time = (hours: number): TimeRange => plot.time(QUIET_DAYS, hours);
  const method = (): Outcome => random.pick(METHODS);
  const popular = (count: number): string[] => random.shuffled(POPULAR).slice(0, count);

  const morning = startOfDay(time(0).from) + random.between(8, 12) * HOUR;
  const daily = (reach: Reach, how: Outcome, days: readonly number[]): [Outcome, Reach][] =>
    days.map((day) => [how, { ...reach, range: shifted({ from: morning, to: morning + 4 * HOUR }, day * DAY) }]);
  plot.event('mornings', daily({ probe_cc: 'QM', urls: popular(3) }, method(), [0, 1, 2, 3, 4, 5]));
  const exams = { probe_cc: 'QZ', asns: [0, 1, 3].map((index) => asnOf('QZ', index)), urls: popular(1) };
  plot.event('exam hours', daily(exams, 'tls_timeout', [0, 1, 4, 5]));

  const thirty = { probe_cc: 'QN', urls: random.shuffled(ELSEWHERE).slice(0, 30), range: time(Infinity) };
  plot.event('30 seldom tested', [[method(), thirty]], { isSet: true });
  const hosted = { probe_cc: 'QO', urls: ONE_HOSTER, range: time(5) };
  const twice = [hosted, { ...hosted, range: shifted(hosted.range, 2 * DAY) }];
  plot.event(
    '12 on one address',
    twice.map((reach) => ['tcp_timeout', reach]),
  );

  const spared = popular(3);
  const allButThree = [...POPULAR, ...LISTED].filter((url) => !spared.includes(url));
  plot.event(
    'all but three',
    [[method(), { probe_cc: 'QP', asns: [asnOf('QP')], urls: allButThree, range: time(72) }]],
    { isSet: true },
  );
  plot.event('five of six', [['dns_injection', { probe_cc: 'QQ', urls: SHORT_LIST.slice(0, 5), range: time(120) }]]);

  const [how, five, range] = [method(), popular(5), time(Infinity)];
  plot.event('one of five freed', [
    [how, { probe_cc: 'QT', urls: five.slice(1), range }],
    [how, { probe_cc: 'QT', urls: five.slice(0, 1), range: { ...range, to: range.from + 60 * HOUR } }],
  ]);
}

function plantSingles(plot: Plot): void {
  const { random } = plot;
  const time = (hours: number): TimeRange => plot.time(QUIET_DAYS + 1, hours);
  const popular = (): string[] => [random.pick(POPULAR)];

  const old = { probe_cc: 'QR', urls: popular() };
  plot.plant(
    'old DNS block',
    'decoy',
    old,
    change(old, (visit) => (usesIsp(visit) ? { outcome: 'dns_injection' } : {})),
  );
  const filter = { ...old, range: time(Infinity) };
  plot.plant(
    'SNI filter added',
    'blocking',
    filter,
    change(filter, (visit) => (usesIsp(visit) ? {} : { outcome: 'tls_reset' })),
  );

  plot.event('one page', [['subtle_blockpage', { probe_cc: 'QU', urls: PAGES.slice(2), range: time(Infinity) }]]);
  const slow = { probe_cc: 'QW', urls: popular(), range: time(72) };
  plot.event('throttled', [[change(slow, () => ({ isSlow: true })), slow]]);

  const dns = { probe_cc: 'QV', urls: popular(), range: time(48) };
  plot.event('chance at both ends', [['dns_nxdomain', dns]]);
  const probe = {
    probe_cc: 'QV',
    probe_asn: asnOf('QV'),
    resolver_asn: asnOf('QV'),
    software_version: '5.1.0',
    sendsId: false,
  };
  for (const at of [dns.range.from - 40 * HOUR, dns.range.to + 5 * HOUR, dns.range.to + 5.2 * HOUR]) {
    plot.extraVisits.push({
      probe: { ...probe, name: `QV ${at}` },
      url: dns.urls[0] ?? '',
      outcome: 'tcp_timeout',
      time: at,
    });
  }
}

function plantDecoys(plot: Plot): void {
  const { random } = plot;
  const time = (hours: number): TimeRange => plot.time(QUIET_DAYS + 2, hours);
  const stranger = (probe_cc: string, index = 0): Probe => {
    const asn = asnOf(probe_cc, index);
    return {
      probe_cc,
      probe_asn: asn,
      resolver_asn: asn,
      software_version: '5.1.0',
      name: `stranger ${probe_cc}`,
      sendsId: plot.sendsId,
    };
  };

  const off = time(Infinity);
  plot.plant('busy probe switched off', 'decoy', { probe_cc: 'QS', range: off });
  const starts = Array.from({ length: (4 * (off.from - START)) / HOUR }, () => random.between(START, off.from - 60));
  plot.extraVisits.push(...sessionsOf(stranger('QS'), starts, POPULAR.slice(0, 3), 'ok'));

  const night = time(4);
  plot.plant('four failures in a night', 'decoy', { probe_cc: 'QX', range: night });
  const failures = [0, 1, 2, 3].map((hour) => night.from + hour * HOUR + random.between(0, 3000));
  plot.extraVisits.push(...sessionsOf(stranger('QX', 1), failures, POPULAR.slice(0, 1), 'tcp_timeout'));

  const [broken, share] = [{ probe_cc: 'QX', asns: [asnOf('QX')], range: time(14) }, random.pick([0.4, 1])];
  plot.decoy('resolver breaks', broken, (visit) =>
    usesIsp(visit) && random.chance(share) ? { outcome: 'dns_nxdomain' } : {},
  );

  const filtered = { probe_cc: 'QY', urls: [...POPULAR.slice(0, 2), ...ELSEWHERE.slice(0, 20)] };
  plot.plant(
    'filtering resolver gains users',
    'decoy',
    filtered,
    resolver({ probe_cc: 'QY' }, 0.08, FILTERING_RESOLVER_ASN),
    resolver({ probe_cc: 'QY', range: time(Infinity) }, 0.6, FILTERING_RESOLVER_ASN),
    change(filtered, ({ probe }) =>
      probe.resolver_asn === FILTERING_RESOLVER_ASN ? { outcome: 'dns_injection' } : {},
    ),
  );

  const standing = { probe_cc: 'QY', urls: POPULAR.slice(4, 6) };
  const mostly = { probe_cc: 'QY', urls: POPULAR.slice(6, 7) };
  plot.plant('standing blocks', 'decoy', standing, cause('tls_reset', standing), cause('tcp_timeout', mostly, 0.8));
  plot.decoy('helpers down', { range: plot.time(QUIET_DAYS + 6, 12) }, () => ({ controlFailed: true }));
  plot.decoy('CDN outage', { urls: ONE_CDN, range: plot.time(QUIET_DAYS + 4, 6) }, () => ({ outcome: 'tcp_timeout' }));
}

/** Nine quiet days and nine eventful ones, of fourteen countries whose sessions sample a long test list. */
export function fieldOf(seed: number, conditions: Conditions = {}): Scenario {
  const random = seededRandom(`field ${seed}`);
  const { volume, noise, idShare, releases } = drawConditions(random, conditions);
  const plot = new Plot(random, random.chance(idShare), []);
  plot.influences.push(
    change({ urls: ONE_HOSTER }, () => ({ hoster: 'hoster' })),
    change({ urls: ONE_CDN }, () => ({ hoster: 'cdn' })),
    // A quarter of QR's sessions use a public resolver, whichever probes the seed gave one.
    change({ probe_cc: 'QR' }, ({ probe, sessionStart }) => ({
      probe: {
        ...probe,
        resolver_asn: fractionOf(probe.name, sessionStart) < 0.25 ? PUBLIC_RESOLVER_ASN : probe.probe_asn,
      },
    })),
  );
  plantSets(plot);
  plantSingles(plot);
  plantDecoys(plot);
  const networks = networksOf(COVERAGE, asnOf, { random, volume });
  const urls = [...POPULAR, ...PAGES, ...SHORT_LIST, ...LISTED];
  const world = {
    range: RANGE,
    networks,
    urls,
    urlShare: shareOf,
    idShare,
    releases,
    influences: [loss(noise), ...plot.influences],
  };
  return {
    range: RANGE,
    visits: [...visitsOf(world, random), ...plot.extraVisits],
    planted: plot.planted,
    loads: [RANGE],
    quietUntil: START + QUIET_DAYS * DAY,
    newFingerprint: { from: START, probe_cc: 'QU' },
  };
}
