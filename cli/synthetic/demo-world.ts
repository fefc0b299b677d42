import { DAY, HOUR, type Seconds, startOfHour, type TimeRange } from '../../functions/platform/time.js';
import { writeArchive, type WrittenArchive } from './archive.js';
import type { Visit } from './measurement.js';
import { seededRandom } from './random.js';
import { cause, loss, visitsOf, type World } from './world.js';

// Countries are user-assigned codes, hostnames are reserved, and AS numbers are those kept for documentation.

export interface DemoOptions {
  /** Default: 1. */
  readonly seed?: number;
  /** The data ends at the start of this hour. Default: 2026-03-09 00:00 UTC. */
  readonly endsAt?: Seconds;
}

/** What was written, and the one event in it that should raise an alert. */
export interface Truth extends WrittenArchive {
  readonly range: TimeRange;
  readonly block: {
    readonly probe_cc: string;
    readonly targets: readonly string[];
    readonly asns: readonly number[];
    readonly layers: readonly string[];
    readonly started_at: Seconds;
  };
}

const DEFAULT_END = Date.UTC(2026, 2, 9) / 1000;
const urlOf = (hostname: string): string => `https://${hostname}/`;

/**
 * Six days of three countries. Thirty hours before the end, XA blocks three sites on three networks, each in its own
 * way. XC has blocked one site all along, and another site is unreachable from everywhere for ten hours.
 */
export async function writeDemoArchive(
  folder: string,
  { seed = 1, endsAt = DEFAULT_END }: DemoOptions = {},
): Promise<Truth> {
  const to = startOfHour(endsAt);
  const range = { from: to - 6 * DAY, to };
  const targets = ['chat.example', 'news.example', 'video.example'];
  const started_at = to - 30 * HOUR;
  const block = { probe_cc: 'XA', urls: targets.map(urlOf), range: { from: started_at, to } };
  const world: World = {
    range,
    networks: [
      { probe_cc: 'XA', probe_asn: 64496, probes: 30, sessionsPerHour: 2 },
      { probe_cc: 'XA', probe_asn: 64497, probes: 20, sessionsPerHour: 1.5 },
      { probe_cc: 'XA', probe_asn: 64498, probes: 12, sessionsPerHour: 1 },
      { probe_cc: 'XB', probe_asn: 64500, probes: 25, sessionsPerHour: 2, peakHour: 14 },
      { probe_cc: 'XC', probe_asn: 64504, probes: 15, sessionsPerHour: 1.2, peakHour: 21 },
    ],
    urls: [...targets, 'encyclopedia.example', 'rights.example', 'shop.example', 'weather.example'].map(urlOf),
    influences: [
      cause('dns_injection', { ...block, asns: [64496] }),
      cause('tls_reset', { ...block, asns: [64497] }),
      cause('tcp_timeout', { ...block, asns: [64498], range: { from: started_at + 3 * HOUR, to } }),
      cause('dns_nxdomain', { probe_cc: 'XC', urls: [urlOf('rights.example')] }),
      cause('tcp_timeout', { urls: [urlOf('shop.example')], range: { from: to - 60 * HOUR, to: to - 50 * HOUR } }),
      loss(0.01),
    ],
  };
  return {
    ...(await writeArchive(folder, visitsOf(world, seededRandom(seed)))),
    range,
    block: { probe_cc: 'XA', targets, asns: [64496, 64497, 64498], layers: ['dns', 'tcp', 'tls'], started_at },
  };
}

/** The visits of `writeTinyArchive`: each of twelve probes loads three sites once an hour. */
export function tinyVisits({ seed = 1, endsAt = DEFAULT_END }: DemoOptions = {}): Visit[] {
  const random = seededRandom(seed);
  return [8, 7, 6, 5, 4, 3, 2, 1].flatMap((hoursLeft) =>
    Array.from({ length: 12 }, (_, index): Visit[] => {
      const probe_asn = 64496 + (index % 2);
      const software_version = `5.2.${index % 3}`;
      const probe = { probe_cc: 'XA', probe_asn, resolver_asn: probe_asn, software_version, name: `tiny/${index}` };
      const sessionStart = startOfHour(endsAt) - hoursLeft * HOUR + index * 240 + random.between(0, 200);
      const failure = index % 2 === 0 ? 'dns_injection' : 'tls_reset';
      return ['news.example', 'shop.example', 'weather.example'].map((hostname, place) => ({
        probe: { ...probe, sendsId: true },
        url: urlOf(hostname),
        outcome: place === 0 && hoursLeft <= 3 ? failure : 'ok',
        time: sessionStart + place,
        sessionStart,
      }));
    }).flat(),
  );
}

/** Eight objects of 36 measurements. In the last three hours, two networks of XA block news.example. */
export async function writeTinyArchive(folder: string, options: DemoOptions = {}): Promise<Truth> {
  const to = startOfHour(options.endsAt ?? DEFAULT_END);
  return {
    ...(await writeArchive(folder, tinyVisits(options))),
    range: { from: to - 8 * HOUR, to },
    block: {
      probe_cc: 'XA',
      targets: ['news.example'],
      asns: [64496, 64497],
      layers: ['dns', 'tls'],
      started_at: to - 3 * HOUR,
    },
  };
}
