import { TupleParam } from '@clickhouse/client';
import { CENSORSHIP_KINDS, PAGING_KINDS } from '../../rules/event-kinds.js';
import { describeMechanism } from '../../rules/mechanisms.js';
import { loadedIn } from '../ledger/detected-days.js';
import { readSteps } from '../ledger/steps.js';
import { sql } from '../platform/assets.js';
import { digestOf } from '../platform/digest.js';
import type { Services } from '../platform/services.js';
import { ALL_TIME, fromIso, HOUR, type Seconds } from '../platform/time.js';
import { namesFor } from '../queries/events.js';
import { type Destination, destinationsOf, type Pause, readPauses } from '../queries/events-alerts.js';
import { type Announcement, basisOf, isSettled, readAnnouncements } from '../queries/events-announced.js';
import { type EventFacts, isSameEvent, successorOf } from '../queries/events-identity.js';
import { shortList } from '../queries/events-sentence.js';
import { append, type NewEntry } from './log.js';

const NEWS_FOR = 72 * HOUR;
/** A block is found piece by piece over its first hours. Those pieces make one revision, not one each. */
const REVISION_GAP = 6 * HOUR;
/** A block that has come back before is called ended once it has stayed away for longer than a weekend. */
const QUIET = 84 * HOUR;

interface Change {
  readonly entry: 'announced' | 'revised' | 'ended' | 'retracted';
  readonly event: EventFacts;
  readonly detail?: string;
  readonly earlier?: Announcement;
  /** It is logged, so that the record is whole, but is too old to page. */
  readonly isSilent?: boolean;
}

/** The oldest change that is still news. Time spent paused does not count, so a pause of any length loses nothing. */
export function newsSince(now: Seconds, pauses: readonly Pause[]): Seconds {
  return pauses.reduceRight(
    (since, { from, to }) => (to > since ? since - Math.max(0, Math.min(to, now) - from) : since),
    now - NEWS_FOR,
  );
}

function subscribes({ countries, categories, targets }: Destination, event: EventFacts): boolean {
  const allows = (wanted: readonly string[], values: readonly string[]): boolean =>
    wanted.length === 0 || wanted.some((each) => values.includes(each));
  return (
    allows(countries, [event.probe_cc]) &&
    allows(categories, event.categories) &&
    allows(namesFor(targets), [...event.targets, ...event.sites])
  );
}

/** How an event has grown beyond all that was said of it. Empty if not by enough to tell. */
function growthOf({ history }: Announcement, event: EventFacts): string {
  const sites = event.sites.filter((site) => !history.some((told) => told.sites.includes(site)));
  const networks = Math.max(...history.map(({ asns }) => asns.length));
  const hasSpread =
    event.asns.length >= 2 * networks || (event.is_national && !history.some((told) => told.is_national));
  const layers = event.layers.filter((layer) => !history.some((told) => told.layers.includes(layer)));
  // More networks bring more layers with them, and say so themselves.
  const methods =
    event.asns.length > networks
      ? []
      : event.mechanisms.filter((name) => layers.some((layer) => name.startsWith(layer)));
  return [
    methods.length > 0 ? `It now also works through ${shortList(methods.map(describeMechanism))}.` : '',
    sites.length > 0 ? `It now also affects ${shortList(sites)}.` : '',
    hasSpread ? `It is now seen on ${event.asns.length} networks.` : '',
  ]
    .join(' ')
    .trim();
}

interface Moment {
  readonly services: Services;
  /** Whether something that the data of this time declared, with any wait added, is recent enough to page. */
  isNews(time: string | null, wait?: number): boolean;
}

async function followUp(
  { services, isNews }: Moment,
  earlier: Announcement,
  event: EventFacts,
): Promise<Change | undefined> {
  const { told } = earlier;
  const revised = (detail: string, isSilent = false): Change => ({
    entry: 'revised',
    event,
    earlier,
    detail,
    isSilent,
  });
  // The first release found events in another way. Not finding one again is no news of the world.
  const isSilent = told.n_blocks === 0;
  if (event.status === 'retracted')
    return told.status === 'retracted' ? undefined : { entry: 'retracted', event, earlier, isSilent };
  if (told.status === 'retracted') return revised('Further data supports it after all.', isSilent);
  const wasCalledRecurring = earlier.history.some(({ n_intervals }) => n_intervals > 1);
  const hasReturned = told.status === 'ended' && event.last_detected_at > (told.end_detected_at ?? '');
  // A rebuild passes through this state, and through that of a standing block below, on its way.
  if (told.status === 'ended' && (event.status === 'ongoing' || (hasReturned && !wasCalledRecurring))) {
    if (!(await isSettled(services.db, earlier))) return undefined;
    const isOld = !isNews(told.end_detected_at) && !isNews(event.last_detected_at);
    if (event.n_intervals <= 1) return revised('It has resumed, or had not ended.', isOld);
    return revised('It is recurring. Its next end is announced once it has stayed away for some days.', isOld);
  }
  if (event.status === 'ended' && (told.status === 'ongoing' || hasReturned)) {
    const wait = event.n_intervals > 1 ? QUIET : 0;
    if (wait > 0 && services.now() < fromIso(event.ended_at ?? '') + wait) return undefined;
    return { entry: 'ended', event, earlier, isSilent: !isNews(event.end_detected_at, wait) };
  }
  if (told.kind === 'blocking' && event.kind === 'standing') {
    return (await isSettled(services.db, earlier)) ? revised('Earlier data shows that it is not new.') : undefined;
  }
  const growth = event.status === 'ongoing' && isNews(event.last_detected_at) ? growthOf(earlier, event) : '';
  return growth && services.now() - earlier.toldAt >= REVISION_GAP ? revised(growth) : undefined;
}

async function findChanges(moment: Moment, since: Seconds): Promise<Change[]> {
  const { db } = moment.services;
  const announcements = await readAnnouncements(db);
  const events = await db.query<EventFacts>(sql('alerts/candidates'), {
    since,
    kinds: CENSORSHIP_KINDS,
    paging: PAGING_KINDS,
    event_ids: announcements.map(({ event_id }) => event_id),
    places: announcements.flatMap(({ told }) =>
      [told.sites.length > 0 ? told.sites : ['']].flat().map((site) => new TupleParam([told.probe_cc, site])),
    ),
  });
  const live = events.filter(({ status }) => status !== 'retracted');
  const changes: Change[] = [];
  for (const earlier of announcements) {
    const { event_id, told } = earlier;
    const event = successorOf({ ...told, event_id }, live) ?? events.find((each) => each.event_id === event_id);
    const change = event && (await followUp(moment, earlier, event));
    // Two announced events may have merged. Both records move on, and those who heard of both are told once.
    if (change) changes.push(change);
  }
  for (const event of live) {
    const entry =
      PAGING_KINDS.includes(event.kind) && moment.isNews(event.detected_at)
        ? 'announced'
        : moment.isNews(event.end_detected_at) && 'ended';
    if (entry && !announcements.some(({ event_id, told }) => isSameEvent({ ...told, event_id }, event)))
      changes.push({ entry, event });
  }
  return changes;
}

/** Logs an alert for each event that is new or has changed materially, and returns how many will page. */
export async function announce(services: Services): Promise<number> {
  const { db, config } = services;
  const now = services.now();
  const since = Math.max(0, Math.floor(newsSince(now, await readPauses(db))));
  const [upgradedAt = -1] = (await readSteps(db, 'upgrade', ALL_TIME)).keys();
  // The newest hour may not be over. Anything later comes from a wrong clock.
  const isNews = (time: string | null, wait = 0): boolean =>
    time !== null && fromIso(time) + wait >= since && fromIso(time) > upgradedAt && fromIso(time) <= now + 2 * HOUR;
  const changes = await findChanges({ services, isNews }, since);

  const told = new Set<string>();
  const entries: NewEntry[] = [];
  for (const { entry, event, detail, earlier, isSilent } of changes) {
    const event_id = earlier?.event_id ?? event.event_id;
    const destinations = destinationsOf(config)
      .filter(
        (each) =>
          !isSilent && (earlier?.audience.includes(each.name) || (entry !== 'retracted' && subscribes(each, event))),
      )
      .filter(({ address }) => told.size < told.add(`${event.event_id} ${address}`).size);
    entries.push({
      entry,
      alert_id: digestOf([event_id, earlier?.history.length ?? 0]),
      event_id,
      probe_cc: event.probe_cc,
      event: JSON.stringify(event),
      destinations: destinations.map(({ name }) => name),
      detail,
      ...(await loadedIn(db, basisOf(event))),
    });
  }
  await append(services, entries);
  return changes.filter(({ isSilent }) => !isSilent).length;
}
