import type { Visit } from '../../cli/synthetic/measurement.js';
import { seededRandom } from '../../cli/synthetic/random.js';
import { cause, type Influence, isWithin, loss, reaches, silence, visitsOf } from '../../cli/synthetic/world.js';
import type { Services } from '../../functions/platform/services.js';
import { DAY, HOUR, parseTime } from '../../functions/platform/time.js';
import { detectEvents } from '../../bench/scorecard/pipeline.js';
import { insertRows, tier2Row } from '../../bench/scorecard/tier2.js';

export const START = parseTime('2026-03-01');
export const END = START + 12 * DAY;
/** A little data from long before, so that a range can be of weeks. */
export const LONG_AGO = START - 70 * DAY;

const day = (days: number, hours = 0) => START + days * DAY + hours * HOUR;
const urlOf = (name: string) => `https://${name}.example/`;
const names =
  'blog chat daily forum herald mail monitor photos post radio social tribune video www.wide-world-media-network';
export const BLOCKED_URLS = names.split(' ').map(urlOf);
export const NETWORKS = Array.from({ length: 10 }, (_, index) => 64496 + index);
export const BAD_RELEASE = '5.2.1';
const OTHER_URLS = 'bank exam maps shop weather wiki'.split(' ').map(urlOf);

const defect: Influence = (visit) =>
  visit.probe.software_version === BAD_RELEASE &&
  reaches({ urls: [urlOf('maps')], range: { from: day(5), to: day(9) } }, visit)
    ? { ...visit, outcome: 'tls_reset' }
    : visit;

const exams: Influence = (visit) =>
  reaches({ probe_cc: 'XB', urls: [urlOf('exam')], range: { from: day(6), to: day(10) } }, visit) &&
  isWithin(visit.time % DAY, { from: 8 * HOUR, to: 16 * HOUR })
    ? { ...visit, outcome: 'dns_nxdomain' }
    : visit;

const throttle: Influence = (visit) =>
  reaches({ probe_cc: 'XB', urls: [urlOf('bank')], range: { from: day(8), to: END } }, visit)
    ? { ...visit, isSlow: true }
    : visit;

function busyVisits(): Visit[] {
  const xa = { probe_cc: 'XA', urls: BLOCKED_URLS };
  const [freed = '', ...kept] = BLOCKED_URLS;
  const lasting = { from: day(4, 6), to: END };
  const influences = [
    cause('dns_injection', { ...xa, urls: kept, asns: NETWORKS.slice(0, 5), range: lasting }),
    cause('tls_reset', { ...xa, urls: kept, asns: NETWORKS.slice(5), range: { ...lasting, from: day(4, 9) } }),
    cause('tls_reset', { ...xa, urls: [freed], range: { ...lasting, to: day(8) } }),
    cause('tls_reset', { probe_cc: 'XC', urls: [urlOf('wiki')], range: { from: day(2), to: END } }),
    silence({ probe_cc: 'XC', urls: [urlOf('wiki')], range: { from: day(4), to: END } }),
    cause('site_down', { urls: [urlOf('shop')], range: { from: day(7), to: day(8) } }),
    cause('server_refusal', { probe_cc: 'XC', urls: [urlOf('bank')], range: { from: day(6), to: END } }),
    defect,
    exams,
    throttle,
    loss(0.01),
  ];
  const random = seededRandom(16);
  const abroad = [
    { probe_cc: 'XB', probe_asn: 64506, probes: 25, sessionsPerHour: 2, peakHour: 12 },
    { probe_cc: 'XC', probe_asn: 64507, probes: 25, sessionsPerHour: 1.5 },
  ];
  const networks = [
    ...NETWORKS.map((probe_asn) => ({ probe_cc: 'XA', probe_asn, probes: 12, sessionsPerHour: 0.35 })),
    ...abroad,
  ];
  const urls = [...BLOCKED_URLS, ...OTHER_URLS];
  const urlShare = (url: string, { probe_cc }: { probe_cc: string }) =>
    probe_cc === 'XA' || OTHER_URLS.includes(url) ? 1 : 0.15;
  const visits = [
    ...visitsOf({ range: { from: LONG_AGO, to: LONG_AGO + DAY }, networks: abroad, urls, influences: [] }, random),
    ...visitsOf({ range: { from: START, to: END }, networks, urls, urlShare, influences }, random),
  ];
  const probe = { ...visits[0]!.probe, probe_cc: 'XD', probe_asn: 64508, name: 'alone', sendsId: false };
  const oneSession = Array.from({ length: 300 }, (_, index): Visit => {
    return { probe, url: urlOf('weather'), outcome: 'tcp_timeout', time: day(9) + index * 10, sessionStart: day(9) };
  });
  return [...visits, ...oneSession];
}

/**
 * Twelve days in which XA blocks 14 sites on 10 networks and frees one, XB blocks a site in exam hours, and XC blocks one
 * that nobody then measures. Besides: a throttle, an outage, a refusal, a defective release, and 300 failures of one session in XD.
 */
export async function loadBusyWorld(services: Services) {
  const rows = busyVisits().map((visit) => ({
    ...tier2Row(visit),
    probe_as_org_name: `Example Network ${visit.probe.probe_asn}`,
  }));
  await insertRows(services.db, rows);
  await detectEvents(services);
}
