import { siteOf } from '../../rules/targets.js';
import { digestOf } from '../platform/digest.js';
import { HOUR, type Seconds, toIso } from '../platform/time.js';
import type { EventFacts } from '../queries/events-identity.js';
import { greatest, setOf } from './collections.js';
import type { Group } from './grouping.js';
import { endOf, type Spell } from './spells.js';

const MOST_WITNESSES = 5;
const NATIONAL_NETWORKS = 3;

function confidenceOf(group: Group, strongest: Spell): string {
  const observers = strongest.n_observers;
  if (strongest.kind === 'shutdown') return observers >= 100 ? 'high' : observers >= 30 ? 'medium' : 'low';
  const hasArtefact = group.some(({ mechanisms }) => mechanisms.some((name) => name.endsWith('.blockpage')));
  const isClearCut = strongest.share_during - strongest.share_before >= 0.7;
  if (observers >= (hasArtefact ? 5 : isClearCut ? 10 : 30)) return 'high';
  return hasArtefact || observers >= (isClearCut ? 5 : 10) ? 'medium' : 'low';
}

/** A partial block is hard to date, and a chance failure just before looks like its start, so the best series decides. */
function onsetOf(group: Group): Seconds {
  const [first] = group;
  const earlier = group.filter((spell) => spell.started_at >= first.started_at - HOUR || spell.share_during >= 0.7);
  return Math.min(...(first.has_onset ? earlier : group).map((spell) => spell.started_at));
}

/** The first sign of recovery after the last blocked vote. A thin series may not be measured again for days. */
function recoveryOf(group: Group): Seconds {
  const ends = group.map(endOf);
  const lastSeen = Math.max(...group.map((spell) => spell.last_seen_at));
  return Math.min(Math.max(...ends), ...ends.filter((end) => end > lastSeen));
}

/** The row of tier 5 for some spells, but for its categories. */
export function eventOf(group: Group): EventFacts {
  const [first] = group;
  const { kind, probe_cc } = first;
  const strongest = greatest(group, (spell) => spell.n_observers) ?? first;
  const isOver = group.every((spell) => spell.ended_at !== null);
  const all = <Value extends string | number>(valuesOf: (spell: Spell) => readonly Value[]): Value[] =>
    setOf(group.flatMap(valuesOf));
  const witnesses = (uidOf: (spell: Spell) => string): string[] =>
    [...new Set(group.map(uidOf))].filter(Boolean).slice(0, MOST_WITNESSES);
  const targets = all((spell) => spell.targets);
  const asns = all((spell) => spell.asns);
  const date = toIso(first.started_at).slice(0, 10).replaceAll('-', '');
  const name = digestOf([kind, first.has_onset, first.scope, first.subject, first.probe_asn, first.started_at]);
  return {
    event_id: `${probe_cc}-${date}-${name.slice(0, 10)}`,
    kind,
    probe_cc,
    targets,
    asns,
    layers: all((spell) => spell.layers),
    started_at: toIso(onsetOf(group)),
    detected_at: toIso(first.detected_at),
    ended_at: isOver ? toIso(recoveryOf(group)) : null,
    status: isOver ? 'ended' : 'ongoing',
    end_detected_at: isOver ? toIso(Math.max(...group.map((spell) => spell.end_detected_at ?? 0))) : null,
    last_detected_at: toIso(Math.max(...group.map((spell) => spell.detected_at))),
    is_national: kind === 'shutdown' ? group.some((spell) => spell.probe_asn === 0) : asns.length >= NATIONAL_NETWORKS,
    sites: setOf(targets.map(siteOf)),
    mechanisms: all((spell) => spell.mechanisms),
    categories: [],
    confidence: confidenceOf(group, strongest),
    n_observers: strongest.n_observers,
    share_before: strongest.share_before,
    share_during: strongest.share_during,
    witnesses_before: witnesses((spell) => spell.witness_before),
    witnesses_during: witnesses((spell) => spell.witness_during),
    witnesses_after: isOver ? witnesses((spell) => spell.witness_after) : [],
  };
}
