// Small worlds for the model's tests, which need no database.
import { detectInMemory, type Found, inputOf } from '../../bench/scorecard/model.js';
import type { Outcome, Probe, Visit } from '../../cli/synthetic/measurement.js';
import { seededRandom } from '../../cli/synthetic/random.js';
import { type Influence, loss, visitsOf, type World } from '../../cli/synthetic/world.js';
import { DAY, HOUR, startOfHour } from '../../functions/platform/time.js';

export const START = Date.UTC(2025, 5, 1) / 1000;
export const ONSET = START + 8 * DAY + 13 * HOUR;
export const during = (hours: number, after = 0) => ({
  from: ONSET + after * HOUR,
  to: ONSET + (after + hours) * HOUR,
});
export const hoursAfterOnset = (time: number | null) => (time! - ONSET) / HOUR;
export const urlsOf = (name: string, length: number) =>
  Array.from({ length }, (_, index) => `https://${name}${index}.example/`);
export const hostOf = (url: string) => new URL(url).hostname;
export const URLS = urlsOf('site', 8);
export const [A, B] = URLS as [string, string];

/** Fourteen days of countries with one network each, which test eight sites. */
export function visitsIn(countries: string[], influences: Influence[], more: Partial<World> = {}, seed = 1) {
  const networks = countries.map((probe_cc, index) => ({
    probe_cc,
    probe_asn: 64500 + index,
    probes: 24,
    sessionsPerHour: 1.5,
  }));
  const world = { range: { from: START, to: START + 14 * DAY }, networks, urls: URLS, ...more };
  return [...visitsOf({ ...world, influences: [loss(0.02), ...influences] }, seededRandom(seed))];
}

/** One visit of a probe that sends no id, unless told to. */
export function visit(time: number, url: string, outcome: Outcome, probe: Partial<Probe> = {}): Visit {
  const probe_asn = probe.probe_asn ?? 64500;
  const usual = {
    probe_cc: 'XA',
    probe_asn,
    resolver_asn: probe_asn,
    software_version: '5.1.0',
    name: 'stranger',
    sendsId: false,
  };
  return { probe: { ...usual, ...probe }, url, time: Math.round(time), outcome };
}

export function eventsOf(visits: readonly Visit[], options = {}): Found[] {
  const [from, last] = [Math.min, Math.max].map((pick) =>
    visits.reduce((time, each) => pick(time, each.time), visits[0]!.time),
  );
  const input = inputOf({ visits, loads: [{ from: startOfHour(from!), to: startOfHour(last!) + HOUR }] });
  return detectInMemory(input, options).sort((a, b) => a.detected_at - b.detected_at);
}

export const ofKind = (events: readonly Found[], ...kinds: string[]) =>
  events.filter(({ kind }) => kinds.includes(kind));
export const alertsOf = (visits: readonly Visit[]) => ofKind(eventsOf(visits), 'blocking', 'shutdown');
