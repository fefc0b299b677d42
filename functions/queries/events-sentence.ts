import { describeMechanism } from '../../rules/mechanisms.js';
import { countryName } from '../platform/countries.js';
import type { EventFacts } from './events-identity.js';

// All of this is plain text, and hostnames come from strangers: escape it for wherever it is shown.

const LIST = new Intl.ListFormat('en-GB');

/** Like `a, b, c and 4 more`. */
export function shortList(items: readonly string[], most = 3): string {
  return LIST.format(items.length > most + 1 ? [...items.slice(0, most), `${items.length - most} more`] : items);
}

/** Like `2026-01-18 05:00 UTC`. */
export function readableTime(iso: string): string {
  return `${iso.slice(0, 10)} ${iso.slice(11, 16)} UTC`;
}

function whatOf({ targets, sites }: EventFacts): string {
  return shortList(targets.length <= 2 ? targets : sites);
}

function whereOf({ kind, is_national, asns, probe_cc }: EventFacts): string {
  if (kind === 'shutdown' && is_national) return `in ${countryName(probe_cc)}`;
  const networks = asns.length > 3 ? `${asns.length} networks` : LIST.format(asns.map((asn) => `AS${asn}`));
  return `on ${networks} in ${countryName(probe_cc)}`;
}

const EXPLAINED: Partial<Record<string, { title: string; cause: string }>> = {
  site_down: { title: 'Outage', cause: 'Other countries saw the same, so the fault is probably at the site' },
  server_refusal: { title: 'Refusal', cause: 'The server itself turned these visitors away' },
  probe_defect: { title: 'Probe defect', cause: 'Only one release of the probe saw it, so that is probably at fault' },
  network_fault: { title: 'Network fault', cause: 'Other sites failed as often there, so it was not singled out' },
  rule_change: {
    title: 'Change of rules',
    cause: 'It appeared with new rules or fingerprints, so it may be older; a rescore of earlier hours will tell',
  },
};

/** A headline, like `twitter.com blocked in Uganda`. */
export function titleOf(event: EventFacts): string {
  const country = countryName(event.probe_cc);
  if (event.kind === 'shutdown') return `Possible shutdown ${whereOf(event)}`;
  const explained = EXPLAINED[event.kind];
  return explained ? `${explained.title}: ${whatOf(event)} in ${country}` : `${whatOf(event)} blocked in ${country}`;
}

function whenOf({ kind, started_at, ended_at }: EventFacts): string {
  const start = `${kind === 'standing' ? 'at least ' : ''}${readableTime(started_at)}`;
  return ended_at === null ? `since ${start}` : `from ${start} to ${readableTime(ended_at)}`;
}

const percent = (share: number): string => `${Math.round(share * 100)}%`;

/** What happened, where, when and how, in a sentence or two. */
export function describeEvent(event: EventFacts): string {
  const { kind, ended_at, mechanisms, status } = event;
  const isPlural = (event.targets.length <= 2 ? event.targets : event.sites).length > 1;
  const have = isPlural ? 'have' : 'has';
  const place = `${whereOf(event)} ${whenOf(event)}`;
  const how = mechanisms.length > 0 ? `, through ${shortList(mechanisms.map(describeMechanism))}` : '';
  const explained = EXPLAINED[kind];
  const degree = event.share_during < 0.7 ? 'partly ' : '';
  const sentence =
    kind === 'shutdown'
      ? `Measurements ${ended_at ? 'all but stopped' : 'have all but stopped'} ${place}, while they went on elsewhere.`
      : explained
        ? `${whatOf(event)} ${ended_at ? '' : `${have} `}failed to load ${place}. ${explained.cause}.`
        : `${whatOf(event)} ${ended_at ? (isPlural ? 'were' : 'was') : `${have} been`} ${degree}blocked ${place}${how}.`;
  return status === 'retracted' ? `Retracted, as the data no longer supports it: ${sentence}` : sentence;
}

/** How sure, and why. */
export function describeEvidence({
  kind,
  confidence,
  n_observers,
  share_before,
  share_during,
  witnesses_before,
}: EventFacts): string {
  const before = witnesses_before.length > 0 ? `, against ${percent(share_before)} before` : '';
  return kind === 'shutdown'
    ? `Confidence is ${confidence}: ${percent(share_during)} of the usual sessions are missing, about ${n_observers} in all.`
    : `Confidence is ${confidence}: ${n_observers} observers saw it, and ${percent(share_during)} of checks failed${before}.`;
}
