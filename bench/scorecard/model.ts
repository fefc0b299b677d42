// The model without a database, for its own tests and for trying it with a term switched off.
import { flatten } from 'es-toolkit';
import { addressOf, arrivalOf, OUTCOME_LAYERS, type Outcome, type Visit } from '../../cli/synthetic/measurement.js';
import { isWithin } from '../../cli/synthetic/world.js';
import { type BlockRecord, isOpen } from '../../functions/detection/model/block.js';
import { pack, unpack } from '../../functions/detection/model/checkpoint.js';
import { newCountry } from '../../functions/detection/model/country.js';
import { detectDay } from '../../functions/detection/model/detect.js';
import type { AbroadRow } from '../../functions/detection/model/rivals/rival.js';
import type { Presence } from '../../functions/detection/model/shutdowns.js';
import type { VoteRow } from '../../functions/detection/model/vote.js';
import { entryOf, groupBy, setOf } from '../../functions/platform/collections.js';
import { DAY, HOUR, type Seconds, startOfDay, startOfHour, stepsOf } from '../../functions/platform/time.js';
import { THRESHOLDS } from '../../rules/detection.js';
import type { Scenario } from './scenario.js';

/** What the model reads: each country's votes in order of time, and who sent measurements. */
export interface Input {
  readonly votes: ReadonlyMap<string, readonly VoteRow[]>;
  readonly presence?: ReadonlyMap<string, Presence>;
}

/** An event, as far as its blocks alone describe it. */
export interface Found {
  readonly event_id: string;
  readonly kind: string;
  readonly probe_cc: string;
  readonly targets: readonly string[];
  readonly started_at: Seconds;
  readonly detected_at: Seconds;
  readonly ended_at: Seconds | null;
  readonly blocks: readonly BlockRecord[];
}

const SYMPTOMS: Record<Outcome, VoteRow['outcome']> = {
  ...{
    ok: 'ok',
    site_down: 'down',
    server_refusal: 'refused',
    dns_injection: 'dns.sinkhole',
    dns_nxdomain: 'dns.denied',
  },
  ...{ tcp_timeout: 'timeout', tls_timeout: 'timeout', tls_reset: 'reset', http_reset: 'reset' },
  ...{ http_blockpage: 'blockpage', subtle_blockpage: 'blockpage' },
};

/** The votes that tiers 1 to 3 make of a scenario. */
export function inputOf({
  visits,
  loads,
  newFingerprint,
}: Pick<Scenario, 'visits' | 'loads' | 'newFingerprint'>): Input {
  const names = new Map<string, number>();
  const numberOf = (name: string): number => entryOf(names, name, () => names.size + 1);
  const isLoaded = (probe_cc: string, time: Seconds): boolean =>
    loads.some((load) => isWithin(time, load) && (load.countries?.includes(probe_cc) ?? true));
  const [votes, sessions] = [new Map<string, VoteRow & Pick<Visit['probe'], 'probe_cc'>>(), new Map<string, Visit>()];
  const sourceOf = ({ probe }: Visit): number =>
    numberOf(probe.sendsId ? probe.name : `${probe.probe_asn} ${probe.software_version}`);
  for (const visit of visits.toSorted((a, b) => a.time - b.time)) {
    const { probe, time, url, sessionStart = time } = visit;
    if (probe.probe_asn === 0 || probe.probe_cc === 'ZZ' || !isLoaded(probe.probe_cc, arrivalOf(visit))) continue;
    const observer = numberOf(probe.sendsId ? probe.name : `${probe.name} ${sessionStart}`);
    if (arrivalOf(visit) - time <= HOUR) sessions.set(`${observer} ${startOfHour(time)}`, visit);
    const isKnown = time >= (newFingerprint?.from ?? 0);
    const outcome = visit.outcome === 'subtle_blockpage' && !isKnown ? 'ok' : visit.outcome;
    const isForeign = outcome === 'http_blockpage' && newFingerprint && probe.probe_cc !== 'XC';
    if (isForeign || (visit.controlFailed && outcome !== 'ok' && !outcome.endsWith('blockpage'))) continue;
    entryOf(votes, `${observer} ${startOfHour(time)} ${url}`, () => ({
      time,
      outcome: outcome === 'ok' && visit.isSlow ? 'slow' : SYMPTOMS[outcome],
      observer,
      observer_kind: probe.sendsId ? 'probe' : 'session',
      source: sourceOf(visit),
      software_version: probe.software_version,
      layer: OUTCOME_LAYERS[outcome] ?? '',
      address: addressOf(visit),
      visible_since: outcome === 'subtle_blockpage' ? time : 0,
      target: new URL(url).hostname,
      input: url,
      probe_cc: probe.probe_cc,
      probe_asn: probe.probe_asn,
      resolver_asn: probe.resolver_asn,
      address_asn: 0,
      rules_id: 1,
      fingerprints_id: isKnown ? 3 : 2,
    }));
  }
  const world = groupBy(sessions.values(), ({ time }) => startOfHour(time));
  const hours = setOf(flatten(loads.map((load) => stepsOf(load, HOUR))));
  const presence = [...groupBy(sessions.values(), ({ probe }) => probe.probe_cc)].map(
    ([probe_cc, own]): [string, Presence] => [
      probe_cc,
      {
        sources: own.map((visit) => ({
          hour: startOfHour(visit.time),
          probe_asn: visit.probe.probe_asn,
          source: sourceOf(visit),
          sessions: 1,
        })),
        world: new Map(
          hours.filter((hour) => isLoaded(probe_cc, hour)).map((hour) => [hour, world.get(hour)?.length ?? 0]),
        ),
      },
    ],
  );
  return { votes: groupBy(votes.values(), ({ probe_cc }) => probe_cc), presence: new Map(presence) };
}

function abroadOf({ votes }: Input): Map<string, AbroadRow[]> {
  const abroad = new Map<string, AbroadRow[]>();
  for (const [probe_cc, own] of votes)
    for (const alike of groupBy(
      own,
      (vote) => `${startOfHour(vote.time)} ${vote.target} ${vote.software_version} ${vote.outcome}`,
    ).values()) {
      const [{ time, target, software_version, outcome }] = alike;
      entryOf(abroad, target, () => []).push([startOfHour(time), probe_cc, software_version, outcome, alike.length]);
    }
  for (const rows of abroad.values()) rows.sort(([a], [b]) => a - b);
  return abroad;
}

/** The events of some votes. With `viaCheckpoints`, each day starts from the text that the day before would store. */
export function detectInMemory(input: Input, { viaCheckpoints = false, thresholds = THRESHOLDS } = {}): Found[] {
  const abroad = abroadOf(input);
  const blocks = new Map<string, BlockRecord>();
  const last = Math.max(...[...input.votes.values()].map((own) => own.at(-1)?.time ?? 0));
  for (const [probe_cc, own] of input.votes) {
    const days = groupBy(own, ({ time }) => startOfDay(time));
    let country = newCountry(probe_cc);
    for (const day of stepsOf({ from: startOfDay(own[0]?.time ?? 0), to: last + 1 }, DAY)) {
      const presence = input.presence?.get(probe_cc);
      const asking = detectDay(country, { day, votes: days.get(day) ?? [], presence, thresholds });
      let step = asking.next();
      while (!step.done) step = asking.next(abroad);
      for (const block of step.value.blocks) blocks.set(block.block_id, block);
      if (viaCheckpoints) country = unpack(probe_cc, pack(country));
    }
  }
  const upheld = [...blocks.values()].filter(({ is_withdrawn }) => !is_withdrawn);
  return [...groupBy(upheld, ({ event_id }) => event_id)].map(([event_id, own]) => {
    const ends = own.flatMap((block) => (isOpen(block) ? [] : block.ends.slice(-1)));
    return {
      ...{ event_id, kind: own[0].kind, probe_cc: own[0].probe_cc, blocks: own },
      targets: setOf(own.map(({ target }) => target)).filter(Boolean),
      started_at: Math.min(...own.map(({ starts }) => starts[0] ?? 0)),
      detected_at: Math.min(...own.map(({ detected_at }) => detected_at)),
      ended_at:
        ends.length > 0 && own.every((block) => !isOpen(block) || block.last_detected_at < Math.max(...ends))
          ? Math.max(...ends)
          : null,
    };
  });
}
