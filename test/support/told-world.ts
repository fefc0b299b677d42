import type { Outcome, Visit } from '../../cli/synthetic/measurement.js';
import { seededRandom } from '../../cli/synthetic/random.js';
import { cause, change, type Influence, loss, PUBLIC_RESOLVER_ASN, visitsOf } from '../../cli/synthetic/world.js';
import { DAY, HOUR, parseTime } from '../../functions/platform/time.js';

/** A Monday. */
export const START = parseTime('2026-03-02');
export const END = START + 9 * DAY;

const urlOf = (name: string) => `https://${name}.example/`;
const urlsOf = (word: string, count: number) => Array.from({ length: count }, (_, index) => urlOf(`${word}${index}`));

/** A country for each thing that a sentence can say. The seed chooses onsets, ends, methods, probes and chance failures. */
export function toldVisits(seed: number): Visit[] {
  const random = seededRandom(seed);
  const on = (day: number) => START + day * DAY + random.between(0, 20) * HOUR;
  const since = (day: number, to = END) => ({ from: on(day), to });
  const method = () => random.pick<Outcome>(['tls_reset', 'http_reset', 'http_blockpage']);
  const through =
    (isOwn: boolean, influence: Influence): Influence =>
    (visit, chance) =>
      (visit.probe.resolver_asn !== PUBLIC_RESOLVER_ASN) === isOwn ? influence(visit, chance) : visit;
  const country = (probe_cc: string, urls: string[], influences: Influence[]) => {
    const networks = [64496, 64497].map((probe_asn) => ({ probe_cc, probe_asn, probes: 40, sessionsPerHour: 1 }));
    const world = { range: { from: START, to: END }, networks, influences: [...influences, loss(0.004)] };
    return [...visitsOf({ ...world, urls: [...urls, ...urlsOf(`calm-${probe_cc.toLowerCase()}`, 2)] }, random)];
  };

  const [lied, forged, shared, old, slow, exam] = ['lied', 'forged', 'shared', 'old', 'slow', 'exam'].map((name) => [
    urlOf(name),
  ]) as [string[], string[], string[], string[], string[], string[]];
  const [hosted, provided, listed] = [urlsOf('hosted', 6), urlsOf('provided', 5), urlsOf('listed', 4)];
  const [list, together, how] = [since(3, on(7)), since(5), method()];
  const pages = ['https://blog.example/post', 'https://blog.example/'];
  const opens = random.between(4, 9);
  const inExams = cause('tls_reset', { urls: exam, asns: [64496], range: { from: START + 3 * DAY, to: END } });
  return [
    ...country('XA', lied, [
      through(false, cause('tls_reset', { urls: lied, range: since(6) })),
      through(true, cause('dns_injection', { urls: lied, range: since(2) })),
    ]),
    ...country(
      'XB',
      [...forged, ...old],
      [cause('dns_injection', { urls: forged, range: since(5, on(7)) }), cause(method(), { urls: old })],
    ),
    ...country('XC', hosted, [
      change({ urls: hosted }, () => ({ atProvider: true })),
      cause('tcp_timeout', { urls: hosted.slice(0, 5), asns: [64496], range: since(5) }),
    ]),
    ...country('XH', provided, [
      change({ urls: provided }, () => ({ atProvider: true })),
      cause('tcp_timeout', { urls: provided, asns: [64496], range: since(5) }),
    ]),
    ...country('XD', listed, [
      cause(how, { urls: listed.slice(1), range: list }),
      cause(how, { urls: listed.slice(0, 1), range: { from: list.from, to: on(5) } }),
    ]),
    ...country('XE', exam, [
      (visit, chance) => ((visit.time / HOUR + 24 - opens) % 24 < 8 ? inExams(visit, chance) : visit),
    ]),
    ...country(
      'XF',
      [...pages, ...shared],
      [
        cause('http_blockpage', { urls: pages.slice(0, 1), range: since(2) }),
        cause('dns_injection', { urls: shared, range: together }),
      ],
    ),
    ...country(
      'XG',
      [...slow, ...shared],
      [
        change({ urls: slow, range: since(2) }, () => ({ isSlow: true })),
        cause('dns_injection', { urls: shared, range: together }),
      ],
    ),
  ];
}
