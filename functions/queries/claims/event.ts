// Every sentence about an event, for the command line, alerts, the feed, pages and reports.
import { DETECTION } from '../../../rules/detection.js';
import { kindOfEvent } from '../../../rules/event-kinds.js';
import { describeMechanism } from '../../../rules/mechanisms.js';
import { siteOf } from '../../../rules/targets.js';
import { setOf } from '../../platform/collections.js';
import { DAY, fromIso, HOUR, toIso } from '../../platform/time.js';
import type { RelatedEvent } from '../events-context.js';
import { href } from '../links.js';
import { describeCause } from './cause.js';
import {
  capitalised,
  counted,
  longDate,
  moment,
  number,
  partOfWhole,
  placeName,
  sentences,
  share,
  shortList,
  siteName,
} from './format.js';
import { briefSubjectOf, type Claimed, hostOf, isPlural, subjectOf, verbOf, whereOf } from './subject.js';

export type { Claimed };

const { clearCutShare, beforeDays, togetherHours } = DETECTION.events;

const methodsOf = (mechanisms: readonly string[]): string => shortList(mechanisms.map(describeMechanism));

/** A headline, like `Telegram blocked in Kenya`. */
export function titleOf(event: Claimed): string {
  const { label, cause } = kindOfEvent(event.kind);
  const [what, country] = [briefSubjectOf(event), placeName(event.probe_cc)];
  if (event.kind === 'shutdown') return `${label} ${whereOf({ ...event, network_names: [] })}`;
  if (cause) return `${label}: ${what} in ${country}`;
  const verb = `${event.subjects.length === 0 ? 'probably ' : ''}${verbOf(event)}`;
  if (event.causes.length > 0 && 2 * event.hosted_sites.length > event.sites.length)
    return `${capitalised(hostOf(event).replace(/^the /, ''))} ${verb} in ${country}, with ${what.replace(/,$/, '')}`;
  return `${what} ${event.is_new ? 'first seen ' : ''}${verb} in ${country}`;
}

/** If the event's start holds for only a minority of its sites: the time by which most had been seen failing. */
export function startOfMost({ sites, subjects, inferred_sites, late_sites, late_at }: Claimed): string | undefined {
  const uncounted = new Set(subjects.length > 0 ? inferred_sites : []);
  const times = late_at.filter((_, index) => !uncounted.has(late_sites[index] ?? ''));
  const size = sites.length - uncounted.size;
  return 2 * times.length > size ? times[Math.floor(size / 2) - (size - times.length)] : undefined;
}

function whenOf(event: Claimed): string {
  const { kind, started_at, ended_at, last_blocked_at, is_unmeasured } = event;
  const end = ended_at !== null ? moment(ended_at) : is_unmeasured && `at least ${moment(last_blocked_at)}`;
  const start = (time: string): string =>
    `${end ? 'from' : 'since'} ${kind === 'standing' ? 'at least ' : ''}${moment(time)}`;
  const most = startOfMost(event);
  if (most) return `, the first ${start(started_at)} and most ${start(most)}${end ? `, to ${end}` : ''}`;
  return ` ${start(started_at)}${end ? ` to ${end}` : ''}`;
}

/** What happened, where, when and how. */
export function describeWhat(event: Claimed): string {
  const { kind, mechanisms, n_intervals, share_during } = event;
  const isPast = event.ended_at !== null || event.is_unmeasured;
  const place = `${whereOf(event)}${whenOf(event)}`;
  if (kind === 'shutdown') {
    return sentences(
      `Measurements ${isPast ? '' : 'have '}all but stopped ${place}, while they went on elsewhere.`,
      "That is how a shutdown looks, but so do a power cut, a broken cable and a block of OONI's collector.",
    );
  }
  const [have, were] = isPlural(event) ? ['have', 'were'] : ['has', 'was'];
  const { cause } = kindOfEvent(kind);
  const verb = verbOf(event);
  if (cause) {
    const failed = verb === 'slowed' ? 'loaded slowly' : 'failed to load';
    return `${subjectOf(event)} ${isPast ? '' : `${have} `}${failed} ${place}. ${cause}.`;
  }
  const degree = [
    event.subjects.length === 0 && 'probably',
    n_intervals > 1 ? 'repeatedly' : share_during < clearCutShare && 'partly',
  ];
  const how = mechanisms.length > 0 && verb !== 'slowed' ? `, through ${methodsOf(mechanisms)}` : '';
  return sentences(subjectOf(event), isPast ? were : `${have} been`, ...degree, verb, `${place}${how}.`);
}

/** Like `at T`, or `between T and U`. */
function spanOf(times: readonly string[]): string {
  const [first = '', ...later] = setOf(times);
  const last = later.at(-1);
  return last ? `between ${moment(first)} and ${moment(last)}` : `at ${moment(first)}`;
}

/** Some of an event's sites, the best known first. */
function someOf({ subjects }: Claimed, sites: readonly string[]): string {
  const rest = new Set(sites);
  const known = subjects.map(siteOf).filter((site) => rest.delete(site));
  return shortList([...known, ...rest].map(siteName));
}

/** Which sites have other dates than the event as a whole, and what is not known. */
export function describeCourse(event: Claimed): string {
  const { kind, ended_at, freed_sites, freed_at, late_sites, late_at, subjects, inferred_sites: inferred } = event;
  const isEarly = (_: string, index: number): boolean =>
    ended_at === null || fromIso(freed_at[index] ?? ended_at) + togetherHours * HOUR <= fromIso(ended_at);
  const freed = freed_sites.filter(isEarly);
  const [isOne, isCensorship] = [inferred.length === 1, !kindOfEvent(kind).cause];
  return sentences(
    kind === 'standing' && 'When it began is not known.',
    late_sites.length > 0 && `Failures of ${someOf(event, late_sites)} were first seen later, ${spanOf(late_at)}.`,
    freed.length > 0 &&
      `${someOf(event, freed)} worked again${ended_at ? ' earlier,' : ''} ${spanOf(freed_at.filter(isEarly))}.`,
    event.is_unmeasured &&
      `Nobody has measured it since ${moment(event.last_measured_at)}, so it is not known whether it goes on.`,
    isCensorship &&
      subjects.length === 0 &&
      inferred.length > 0 &&
      'None of them failed often enough to show a block by itself: the evidence is that they failed together.',
    isCensorship &&
      subjects.length > 0 &&
      inferred.length > 0 &&
      `${counted(inferred.length, 'further site')} (${shortList(inferred.map(siteName), 2)}) failed with the rest, but too seldom to show a block, and ${isOne ? 'is' : 'are'} not counted as blocked.`,
  );
}

/** The same sites elsewhere in the same days, and other methods on the same networks. */
export function describeRelated({ related = [] }: Claimed): string {
  const of = (wanted: RelatedEvent['relation']): RelatedEvent[] =>
    related.filter(({ relation }) => relation === wanted);
  const sitesOf = (events: readonly RelatedEvent[]): string =>
    shortList(setOf(events.flatMap(({ sites }) => sites)).map(siteName), 2);
  const [abroad, [older], [newer]] = [of('abroad'), of('older'), of('newer')];
  const countries = shortList(setOf(abroad.map(({ probe_cc }) => probe_cc)).map(placeName));
  return sentences(
    older &&
      `It comes on top of an older block of ${sitesOf([older])}, seen since ${longDate(older.started_at)}, through ${methodsOf(older.mechanisms)}.`,
    newer &&
      `From ${longDate(newer.started_at)} a further method was used on ${sitesOf([newer])}: ${methodsOf(newer.mechanisms)}.`,
    abroad.length > 0 && `In the same days, a block of ${sitesOf(abroad)} began in ${countries}.`,
  );
}

/** All but the evidence, as a paragraph. */
export function describeEvent(event: Claimed): string {
  return sentences(
    event.status === 'retracted' && 'Retracted, as the data no longer supports it:',
    describeWhat(event),
    describeCause(event),
    describeCourse(event),
    describeRelated(event),
  );
}

/** A probe that sends no id is counted once for each run, so with such runs the count is an upper bound. */
function observersOf({ n_observers, n_sessions }: Claimed): string {
  const observers = counted(n_observers, 'observer');
  if (n_sessions === 0 || n_observers === 1) return `${observers} saw it`;
  const which = n_sessions === n_observers ? 'all' : number(n_sessions);
  return `at most ${observers} saw it (${which} ${n_sessions === 1 ? 'is a test run' : 'are test runs'} with no probe id, and one person may make many)`;
}

/** One test of an app gives a row for each of its parts, so the counts then exceed the number of tests. */
function hasSeveralParts({ targets }: Claimed): boolean {
  const parts = targets.filter((target) => target.includes('/'));
  return setOf(parts.map(siteOf)).length < parts.length;
}

/** How sure, and why. Each share says what it is a share of. */
export function describeEvidence(event: Claimed): string {
  const { kind, confidence, n_failed, n_own, n_measurements, n_before, n_own_before } = event;
  const start = `Confidence is ${confidence}:`;
  if (kind === 'shutdown')
    return `${start} about ${counted(event.n_observers, 'expected test run')} did not arrive${n_measurements > 0 ? `, of ${number(n_measurements)}` : ''}.`;
  const verb = { blocked: 'failed', slowed: 'were slow' }[verbOf(event)] ?? 'failed or were slow';
  const how = `${kind === 'server_refusal' ? 'were refused' : verb}${n_own < n_failed ? ' in this way' : ''}`;
  const before = `${partOfWhole(n_own_before, n_before)} in the ${beforeDays} days before`;
  const isDated = kind !== 'standing';
  return sentences(
    `${start} ${observersOf(event)}.`,
    n_measurements > 0 &&
      `${event.ended_at === null ? 'So far' : 'While it lasted'}${event.n_intervals > 1 ? ', pauses included' : ''}, ${number(n_own)} of ${counted(n_measurements, 'measurement')} of the affected sites and networks ${how} (${share(n_own, n_measurements)})${n_before > 0 && isDated ? `, against ${before}` : ''}.`,
    n_own < n_failed &&
      `Another ${number(n_failed - n_own)} failed in ${n_failed - n_own > 1 ? 'other ways' : 'a different way'}.`,
    hasSeveralParts(event) && 'Each part of an app counts as a measurement.',
    n_before > 0 &&
      !isDated &&
      `The ${counted(n_before, 'measurement')} of the ${beforeDays} days before did not establish whether it was there already.`,
  );
}

/** For a shutdown: links to the same hours at two services that monitor traffic and routing from outside. */
export function outsideLinksOf(event: Claimed): { label: string; url: string }[] {
  const { kind, probe_cc, is_national, asns } = event;
  if (kind !== 'shutdown') return [];
  const [from, until] = [fromIso(event.started_at) - DAY, fromIso(event.ended_at ?? event.last_measured_at) + 6 * HOUR];
  const asn = !is_national && asns.length === 1 && asns[0];
  const country = encodeURIComponent(probe_cc);
  const [dateStart, dateEnd] = [from, until].map((time) => toIso(time).slice(0, 10));
  return [
    {
      label: 'The same hours at IODA',
      url: href(`https://ioda.inetintel.cc.gatech.edu/${asn ? `asn/${asn}` : `country/${country}`}`, { from, until }),
    },
    {
      label: 'The same days at Cloudflare Radar',
      url: href(`https://radar.cloudflare.com/${asn ? `as${asn}` : country.toLowerCase()}`, { dateStart, dateEnd }),
    },
  ];
}
