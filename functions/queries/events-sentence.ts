import { DETECTION } from '../../rules/detection.js';
import { kindOfEvent } from '../../rules/event-kinds.js';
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

/** A few pages or hostnames are named as they are, and more by their sites. */
function subjectsOf({ inputs, targets, sites }: EventFacts): readonly string[] {
  return inputs.length > 0 ? inputs : targets.length <= 2 ? targets : sites;
}

function whatOf(event: EventFacts): string {
  return shortList(subjectsOf(event));
}

/** Like `Address 192.0.2.1`, or `Hosting provider AS64496`. */
function hostOf({ causes }: EventFacts): string {
  const isAddress = causes.every((cause) => !/^AS|\//.test(cause));
  return `${isAddress ? 'Address' : 'Hosting provider'} ${shortList(causes)}`;
}

function whereOf({ kind, is_national, asns, probe_cc }: EventFacts): string {
  if (kind === 'shutdown' && is_national) return `in ${countryName(probe_cc)}`;
  const networks = asns.length > 3 ? `${asns.length} networks` : LIST.format(asns.map((asn) => `AS${asn}`));
  return `on ${networks} in ${countryName(probe_cc)}`;
}

const isThrottled = ({ mechanisms }: EventFacts): boolean =>
  mechanisms.length > 0 && mechanisms.every((name) => name === 'throttle');

/** A headline, like `twitter.com blocked in Uganda`. */
export function titleOf(event: EventFacts): string {
  const country = countryName(event.probe_cc);
  if (event.kind === 'shutdown') return `Possible shutdown ${whereOf(event)}`;
  const { title } = kindOfEvent(event.kind);
  if (!title && event.causes.length > 0) return `${hostOf(event)} blocked in ${country}, with ${whatOf(event)}`;
  if (event.is_new) return `${whatOf(event)} first seen blocked in ${country}`;
  return title
    ? `${title}: ${whatOf(event)} in ${country}`
    : `${whatOf(event)} ${isThrottled(event) ? 'throttled' : 'blocked'} in ${country}`;
}

function whenOf({ kind, started_at, ended_at }: EventFacts, until: string | null = ended_at): string {
  const start = `${kind === 'standing' ? 'at least ' : ''}${readableTime(started_at)}`;
  if (until === null) return `since ${start}`;
  return `from ${start} to ${until === ended_at ? '' : 'at least '}${readableTime(until)}`;
}

export const percent = (share: number): string => `${Math.round(share * 100)}%`;

/** What happened, where, when and how, in a few sentences. */
export function describeEvent(event: EventFacts & { readonly is_unmeasured?: boolean }): string {
  const { kind, ended_at, mechanisms, status, n_intervals, freed_sites, is_unmeasured = false } = event;
  const isPast = ended_at !== null || is_unmeasured;
  const isPlural = subjectsOf(event).length > 1;
  const have = isPlural ? 'have' : 'has';
  const place = `${whereOf(event)} ${whenOf(event, is_unmeasured ? event.last_blocked_at : ended_at)}`;
  const how =
    mechanisms.length > 0 && !isThrottled(event) ? `, through ${shortList(mechanisms.map(describeMechanism))}` : '';
  const { cause } = kindOfEvent(kind);
  const degree = n_intervals > 1 ? 'repeatedly ' : event.share_during < DETECTION.events.clearCutShare ? 'partly ' : '';
  const sentences = [
    kind === 'shutdown'
      ? `Measurements ${isPast ? 'all but stopped' : 'have all but stopped'} ${place}, while they went on elsewhere.`
      : cause
        ? `${whatOf(event)} ${isPast ? '' : `${have} `}failed to load ${place}. ${cause}.`
        : `${whatOf(event)} ${isPast ? (isPlural ? 'were' : 'was') : `${have} been`} ${degree}${isThrottled(event) ? 'throttled' : 'blocked'} ${place}${how}.`,
    !cause &&
      event.causes.length > 0 &&
      `${hostOf(event)} is what is blocked, and ${isPlural ? 'the sites' : 'the site'} on it ${isPlural ? 'are' : 'is'} collateral.`,
    !ended_at &&
      freed_sites.length > 0 &&
      `${shortList(freed_sites)} ${freed_sites.length > 1 ? 'work' : 'works'} again.`,
    is_unmeasured &&
      `Nobody has measured it since ${readableTime(event.last_measured_at)}, so it is not known whether it goes on.`,
  ];
  return `${status === 'retracted' ? 'Retracted, as the data no longer supports it: ' : ''}${sentences.filter(Boolean).join(' ')}`;
}

/** How sure, and why. Each share says what it is a share of. */
export function describeEvidence(event: EventFacts): string {
  const { kind, confidence, n_observers, share_before, share_during, n_failed, n_measurements, n_before } = event;
  const start = `Confidence is ${confidence}:`;
  if (kind === 'shutdown')
    return `${start} ${percent(share_during)} of the usual sessions are missing, about ${n_observers} in all.`;
  const seen = `${start} ${n_observers} ${n_observers === 1 ? 'observer' : 'observers'} saw it`;
  // The first release recorded the share, but not what it was of.
  if (event.n_blocks === 0) return `${seen}, and ${percent(share_during)} of checks failed.`;
  const [failed, all] = [n_failed, n_measurements].map((count) => count.toLocaleString('en-US'));
  const how = kind === 'server_refusal' ? 'were refused' : isThrottled(event) ? 'were slow' : 'failed';
  const before =
    n_before > 0 ? `, against ${percent(share_before)} in the ${DETECTION.events.beforeDays} days before` : '';
  return `${seen}. While it lasted, ${failed} of ${all} measurements of the affected targets and networks ${how} (${percent(share_during)})${before}.`;
}
