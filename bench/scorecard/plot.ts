import type { Outcome, Probe, Visit } from '../../cli/synthetic/measurement.js';
import type { Random } from '../../cli/synthetic/random.js';
import { cause, change, type Influence, type Network, type Reach } from '../../cli/synthetic/world.js';
import { DAY, HOUR, type Seconds, type TimeRange } from '../../functions/platform/time.js';
import type { Planted } from './scenario.js';

export const START = Date.UTC(2025, 5, 1) / 1000;
export const RANGE = { from: START, to: START + 30 * DAY };

/** The sessions an hour of each network of each country: from six an hour to five a day. */
export const COVERAGE: Readonly<Record<string, readonly number[]>> = {
  XA: [3, 1.8, 0.8, 0.4],
  XB: [2.2, 1.2, 0.6],
  XC: [1.6, 1, 0.4],
  XD: [1.2, 0.6, 0.3],
  XE: [0.9, 0.6],
  XF: [0.6, 0.3, 0.2],
  XG: [0.5, 0.3],
  XH: [0.2, 0.15, 0.1, 0.05],
  XI: [0.2, 0.1],
  XJ: [0.2],
};

export const SECURE = 'abcdefgh'.split('').map((letter) => `https://site-${letter}.example/`);
export const PLAIN = 'ij'.split('').map((letter) => `http://site-${letter}.example/`);
export const URLS = [...SECURE, ...PLAIN];
export const METHODS: readonly Outcome[] = ['dns_injection', 'dns_nxdomain', 'tcp_timeout', 'tls_reset'];

export const asnOf = (probe_cc: string, index = 0): number => 64512 + (probe_cc.charCodeAt(1) - 65) * 10 + index;
export const asnsOf = (probe_cc: string): number[] =>
  (COVERAGE[probe_cc] ?? []).map((_, index) => asnOf(probe_cc, index));

export const urlsOf = (name: string, length: number): string[] =>
  Array.from({ length }, (_, index) => `https://${name}-${index}.example/`);

/** The networks of some countries, from the sessions an hour of each. */
export function networksOf(
  coverage: typeof COVERAGE,
  numberOf: typeof asnOf,
  { random, volume }: { random: Random; volume: number },
): Network[] {
  return Object.entries(coverage).flatMap(([probe_cc, rates]) => {
    const peakHour = random.between(0, 23);
    return rates.map((rate, index) => {
      const sessionsPerHour = rate * volume;
      const probes = Math.ceil(3 + 14 * sessionsPerHour);
      return { probe_cc, probe_asn: numberOf(probe_cc, index), sessionsPerHour, peakHour, probes };
    });
  });
}

/** Collects what is planted, and deals out URLs and times. */
export class Plot {
  readonly planted: Planted[] = [];
  readonly influences: Influence[] = [];
  readonly extraVisits: Visit[] = [];
  private readonly unused = new Map<string, string[]>();

  constructor(
    readonly random: Random,
    readonly sendsId: boolean,
    /** Troubles that strike a URL everywhere get URLs that no event uses. */
    readonly worldUrls: readonly string[],
  ) {}

  /** URLs that nothing else has used in this country. */
  urls(probe_cc: string, count = 1): string[] {
    const left =
      this.unused.get(probe_cc) ?? this.random.shuffled(SECURE.filter((url) => !this.worldUrls.includes(url)));
    this.unused.set(probe_cc, left);
    return left.splice(0, count);
  }

  /** Starts at any hour of that day or the next. */
  time(day: number, hours = Infinity): TimeRange {
    const from = START + day * DAY + this.random.between(0, 47) * HOUR;
    return { from, to: from + hours * HOUR };
  }

  plant(name: string, kind: Planted['kind'], reach: Reach, ...influences: Influence[]): void {
    const targets = (reach.urls ?? []).map((url) => new URL(url).hostname);
    this.planted.push({ name, kind, probe_cc: reach.probe_cc ?? '', targets, range: reach.range ?? RANGE });
    this.influences.push(...influences);
  }

  /** One event of several parts, each of which strikes all that it reaches, so that its blocks can be dated. */
  event(name: string, parts: readonly (readonly [Outcome | Influence, Reach])[], more: Partial<Planted> = {}): void {
    const reaches = parts.map(([, reach]) => reach);
    const ranges = reaches.map(({ range = RANGE }) => range);
    const whole = {
      probe_cc: reaches[0]?.probe_cc,
      urls: [...new Set(reaches.flatMap(({ urls = [] }) => urls))],
      range: { from: Math.min(...ranges.map(({ from }) => from)), to: Math.max(...ranges.map(({ to }) => to)) },
    };
    this.plant(
      name,
      'blocking',
      whole,
      ...parts.map(([how, reach]) => (typeof how === 'string' ? cause(how, reach) : how)),
    );
    Object.assign(this.planted.at(-1) ?? {}, { reaches }, more);
  }

  block(name: string, reach: Reach, outcome = this.random.pick(METHODS), share = 1): void {
    if (share === 1) this.event(name, [[outcome, reach]]);
    else this.plant(name, 'blocking', reach, cause(outcome, reach, share));
  }

  decoy(name: string, reach: Reach, changes: Parameters<typeof change>[1]): void {
    this.plant(name, 'decoy', reach, change(reach, changes));
  }

  /** Sessions of one more probe, each of which tries every URL and fails on those in reach. */
  stranger(
    name: string,
    reach: Reach,
    { starts, outcome, ...probe }: Partial<Probe> & { starts: Seconds[]; outcome: Outcome },
  ): void {
    const probe_cc = reach.probe_cc ?? '';
    const usual = { probe_cc, probe_asn: asnOf(probe_cc), resolver_asn: asnOf(probe_cc), software_version: '5.1.0' };
    const own = { ...usual, name, sendsId: this.sendsId, ...probe };
    this.plant(name, 'decoy', reach);
    for (const sessionStart of starts) {
      for (const [index, url] of URLS.entries()) {
        const fails = !reach.urls || reach.urls.includes(url);
        this.extraVisits.push({
          probe: own,
          url,
          sessionStart,
          time: sessionStart + index * 3,
          outcome: fails ? outcome : 'ok',
        });
      }
    }
  }
}
