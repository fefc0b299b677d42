// What real series have and tidy ones lack: thin pasts, failures in runs, hosting providers, and uploads that lie.
import type { Probe } from '../../cli/synthetic/measurement.js';
import { seededRandom } from '../../cli/synthetic/random.js';
import {
  cause,
  change,
  loss,
  type Network,
  PUBLIC_RESOLVER_ASN,
  sessionsOf,
  spells,
  visitsOf,
} from '../../cli/synthetic/world.js';
import { DAY, HOUR, MINUTE, type Seconds, stepsOf, type TimeRange } from '../../functions/platform/time.js';
import { METHODS, networksOf, Plot, START, urlsOf } from './plot.js';
import { type Conditions, drawConditions, type Scenario } from './scenario.js';

const QUIET_DAYS = 9;
const RANGE = { from: START, to: START + (QUIET_DAYS + 11) * DAY };
const THIN_PAST = { from: START - 300 * DAY, to: RANGE.to };

/** The sessions an hour of each network of each country. */
const COVERAGE: Readonly<Record<string, readonly number[]>> = {
  XM: [1.5, 0.5],
  XN: [1.2, 0.6],
  XO: [1.4],
  XP: [1, 0.4],
  XQ: [1.3],
  XR: [1.5, 0.3],
  ...Object.fromEntries([...'STUVWX'].map((letter, index) => [`X${letter}`, [0.5 + index / 4]])),
};
const COUNTRIES = Object.keys(COVERAGE);

const POPULAR = urlsOf('common', 8);
const [APP = '', FIREWALLED = '', FLAKY = '', ...OTHERS] = POPULAR;
const HOSTED = urlsOf('hosted', 27);
const NEWSROOMS = urlsOf('newsroom', 2);
const LOCAL = urlsOf('local', 1);
const ADDED = urlsOf('added', 40);
const EDITIONS = ['en', 'fr', 'de', 'es', 'ar'].map((language) => `https://${language}.lexicon.example/`);

const asnOf = (probe_cc: string, index = 0): number => 65200 + (probe_cc.charCodeAt(1) - 65) * 10 + index;

function shareOf(url: string, { probe_cc }: Network): number {
  if (POPULAR.includes(url)) return 1;
  if (LOCAL.includes(url)) return +(probe_cc === 'XO');
  if (ADDED.includes(url)) return probe_cc === 'XR' ? 0.1 : 0;
  return probe_cc === 'XM' ? (HOSTED.includes(url) ? 0.15 : 1) : 0;
}

function probeOf(probe_cc: string, name: string, sendsId: boolean, index = 0): Probe {
  const probe_asn = asnOf(probe_cc, index);
  return { probe_cc, probe_asn, resolver_asn: probe_asn, software_version: '5.1.0', name, sendsId };
}

/** A domain that is tested a few times a month until it is blocked, and then 40 times a day. */
function plantThinPast(plot: Plot): void {
  const { random } = plot;
  const [range, how] = [plot.time(QUIET_DAYS, Infinity), random.pick(METHODS)];
  plot.plant('thin past', 'blocking', { probe_cc: 'XL', urls: EDITIONS, range });
  for (const hour of stepsOf({ ...THIN_PAST, to: range.from + 2 * DAY }, HOUR))
    for (let left = random.poisson((hour < range.from ? 0.3 : 40) / 24); left > 0; left--) {
      const probe = probeOf('XL', `tester ${hour} ${left}`, plot.sendsId, random.between(0, 3));
      const start = hour + random.between(0, 3500);
      plot.extraVisits.push(...sessionsOf(probe, [start], [random.pick(EDITIONS)], hour < range.from ? 'ok' : how));
    }
}

function plantEvents(plot: Plot): void {
  const { random } = plot;
  plantThinPast(plot);
  const range = plot.time(QUIET_DAYS, 60);
  const network = { probe_cc: 'XM', asns: [asnOf('XM')] };
  plot.event('hosting provider', [['tcp_timeout', { ...network, urls: HOSTED, range }]]);
  const later = { from: range.from + random.between(0, 2) * HOUR, to: Infinity };
  plot.event('newsrooms in the same hours', [['tls_reset', { ...network, urls: NEWSROOMS, range: later }]]);

  const flaky = { probe_cc: 'XN', urls: [FLAKY] };
  plot.plant('one in four fails', 'decoy', flaky, spells(flaky, { chance: 1, worst: 0.5, hours: 24 }));
  plot.block('total, on one in four', { ...flaky, range: plot.time(QUIET_DAYS + 3) }, 'tcp_timeout');

  // Made-up successes must not end this one.
  const lasting = { probe_cc: 'XP', urls: [random.pick(OTHERS)], range: plot.time(QUIET_DAYS) };
  plot.block('lasts through lies', lasting);
  forge(plot, lasting, plot.time(QUIET_DAYS + 5, 1), 'ok');

  const directive = { probe_cc: 'XR', urls: ADDED, range: plot.time(QUIET_DAYS) };
  plot.plant('sites added as blocked', 'standing', directive, cause('dns_injection', directive), (visit) =>
    ADDED.includes(visit.url) && visit.time < directive.range.from ? undefined : visit,
  );
}

/** Two dozen uploads under as many names, within minutes. */
function forge(
  plot: Plot,
  { probe_cc, urls }: { probe_cc: string; urls: readonly string[] },
  { from }: TimeRange,
  outcome: 'ok' | 'tls_reset',
  gap = 20,
): void {
  for (let index = 0; index < 24; index++)
    plot.extraVisits.push(
      ...sessionsOf(probeOf(probe_cc, `forger ${from} ${index}`, true), [from + index * gap], urls, outcome),
    );
}

function plantDecoys(plot: Plot): void {
  const { random } = plot;
  const time = (hours: number): TimeRange => plot.time(QUIET_DAYS + random.between(0, 6), hours);
  const [often = '', ...seldom] = OTHERS;
  plot.plant(
    'failures in runs',
    'decoy',
    {},
    spells({ urls: [often] }, { chance: 0.4, worst: 0.5, hours: 36 }),
    spells({ urls: seldom }, { chance: 0.02, worst: 0.4, hours: 36 }),
  );
  for (const probe_cc of COUNTRIES) {
    const reach = { probe_cc, urls: [APP], range: time(Infinity) };
    plot.plant('an app fails more, days apart', 'decoy', reach, loss(0.1 + random.next() * 0.3, reach));
  }
  const overloaded = { probe_cc: 'XO', urls: LOCAL, range: time(48) };
  plot.decoy('overloaded local site', overloaded, (_, own) =>
    own.chance(0.6) ? { outcome: own.chance(0.6) ? 'site_down' : 'tcp_timeout' } : {},
  );
  const dropped = time(30);
  for (const probe_cc of random.shuffled(COUNTRIES).slice(0, 5))
    plot.decoy('firewall drops five countries', { probe_cc, urls: [FIREWALLED], range: dropped }, () => ({
      outcome: 'tcp_timeout',
    }));

  const filtered = { probe_cc: 'XQ', urls: [random.pick(OTHERS)], range: time(96) };
  plot.plant('one probe, two resolvers', 'decoy', filtered);
  const alternating = probeOf('XQ', 'alternating', false);
  const starts = stepsOf(filtered.range, HOUR).map((hour): Seconds => hour + random.between(0, 10 * MINUTE));
  for (const [index, start] of starts.entries()) {
    const probe = { ...alternating, resolver_asn: index % 2 ? PUBLIC_RESOLVER_ASN : alternating.probe_asn };
    plot.extraVisits.push(...sessionsOf(probe, [start], filtered.urls, 'tls_reset'));
  }
  forge(plot, { probe_cc: 'XS', urls: [random.pick(OTHERS)] }, time(1), 'tls_reset');
  forge(plot, { probe_cc: 'XX', urls: [random.pick(OTHERS)] }, time(1), 'tls_reset', 15 * MINUTE);
}

/** Nine quiet days and eleven eventful ones, of thirteen countries. One of them has most of a year before that. */
export function wildOf(seed: number, conditions: Conditions = {}): Scenario {
  const random = seededRandom(`wild ${seed}`);
  const { volume, noise, idShare, releases } = drawConditions(random, conditions);
  const plot = new Plot(random, random.chance(idShare), []);
  plot.influences.push(change({ urls: HOSTED }, () => ({ atProvider: true })));
  plantEvents(plot);
  plantDecoys(plot);
  const world = {
    ...{ range: RANGE, idShare, releases, urlShare: shareOf, influences: [loss(noise), ...plot.influences] },
    networks: networksOf(COVERAGE, asnOf, { random, volume }),
    urls: [...POPULAR, ...HOSTED, ...NEWSROOMS, ...LOCAL, ...ADDED],
  };
  return {
    range: THIN_PAST,
    visits: [...visitsOf(world, random), ...plot.extraVisits],
    planted: plot.planted,
    loads: [{ from: THIN_PAST.from, to: START, countries: ['XL'] }, RANGE],
    quietUntil: START + QUIET_DAYS * DAY,
  };
}
