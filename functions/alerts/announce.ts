import { TupleParam } from '@clickhouse/client';
import { DETECTION } from '../../rules/detection.js';
import { CENSORSHIP_KINDS, ALERTING_KINDS } from '../../rules/event-kinds.js';
import { loadedIn } from '../ledger/detected-days.js';
import { readSteps } from '../ledger/steps.js';
import { sql } from '../platform/assets.js';
import type { Database } from '../platform/database/database.js';
import { digestOf } from '../platform/digest.js';
import type { Services } from '../platform/services.js';
import { ALL_TIME, fromIso, HOUR, type Seconds } from '../platform/time.js';
import { BEFORE } from '../queries/blocks.js';
import { type Pause, readPauses, readSubscribers, type Subscriber } from '../queries/events-alerts.js';
import { type Announcement, basisOf, isSettled, readWatched } from '../queries/events-announced.js';
import { oneWithContext } from '../queries/events-context.js';
import { isSameEvent, successorOf } from '../queries/events-identity.js';
import { corrected, type Event } from '../queries/events-parts.js';
import { type Change, followUp, type Moment, networkLayersOf } from './follow-up.js';
import { append, type NewEntry } from './log.js';
import { allows, isSureEnough, seenBy, type Watch, watchesOf } from './watches.js';

const NEWS_FOR = 72 * HOUR;
/** A block with no known onset is announced once confidence is high, or once it covers this many sites. */
const FIRST_SEEN_SITES = 3;

/** The time of the oldest change that may still be announced. Paused time does not count, so a long pause loses nothing. */
export function newsSince(now: Seconds, pauses: readonly Pause[]): Seconds {
  return pauses.reduceRight(
    (since, { from, to }) => (to > since ? since - Math.max(0, Math.min(to, now) - from) : since),
    now - NEWS_FOR,
  );
}

const isLive = ({ status }: Event): boolean => status !== 'retracted';
const isAbout = ({ event_id, told }: Announcement, event: Event): boolean => isSameEvent({ ...told, event_id }, event);

/**
 * The roll-up retracts only whole events. A watched part is retracted here, once all data is rolled up and no event has its
 * sites.
 */
async function retractionOf(db: Database, earlier: Announcement, events: readonly Event[]): Promise<Event | undefined> {
  const { told, watch, marks } = earlier;
  if (watch === '' || told.status === 'retracted') return undefined;
  const holdsIt = (event: Event): boolean =>
    isLive(event) &&
    (event.kind !== 'suspected' || told.kind === 'suspected') &&
    isSameEvent({ ...told, event_id: '' }, event);
  if (events.some(holdsIt) || marks.mark === 'false' || !(await isSettled(db, earlier))) return undefined;
  const waiting = await db.query(sql('alerts/awaiting_rollup'), { probe_cc: told.probe_cc, ...basisOf(told) });
  return waiting.length > 0 ? undefined : { ...told, ...marks, status: 'retracted', is_unmeasured: false };
}

function firstEntryOf({ watch, isNews, isFreshMark }: Moment, event: Event): Change['entry'] | undefined {
  if (event.mark === 'false' || !isSureEnough(watch, event)) return undefined;
  // If the alert was waiting for a confirmation, a recent mark triggers it, however old the event is.
  const wasAwaited = watch.reviewed || event.detected_kind === 'suspected';
  if (wasAwaited && event.mark === 'confirmed' && isFreshMark(event.reviewed_at)) return 'announced';
  if (event.kind === 'suspected') return isNews(event.detected_at) ? 'announced' : undefined;
  if (ALERTING_KINDS.includes(event.kind) && isNews(event.detected_at)) return 'announced';
  // A standing block has no onset. Subscribers to standing blocks get it while it is still seen, and others only when it is
  // new.
  const isStanding = event.kind === 'standing' && event.status === 'ongoing';
  if (watch.standing && isStanding && isNews(event.last_blocked_at)) return 'announced';
  const isShown = event.confidence === 'high' || event.sites.length >= FIRST_SEEN_SITES;
  const isFirstSeen = event.is_new && isNews(event.last_detected_at) && isNews(event.started_at, BEFORE);
  if (isStanding && isShown && isFirstSeen) return 'announced';
  return isNews(event.end_detected_at) ? 'ended' : undefined;
}

async function findChanges(moment: Moment, all: readonly Announcement[], events: readonly Event[]): Promise<Change[]> {
  const { services, watch } = moment;
  const announcements = all.filter((each) => each.watch === watch.name);
  const seen = await seenBy(services.db, watch, events);
  const live = seen.filter(isLive);
  const changes: Change[] = [];
  for (const earlier of announcements) {
    const { event_id, told } = earlier;
    const event =
      successorOf({ ...told, event_id }, live) ??
      seen.find((each) => each.event_id === event_id) ??
      (await retractionOf(services.db, earlier, events));
    const change = event && (await followUp(moment, earlier, event));
    // If two announced events have merged, both records are updated, and a destination that got both is alerted once.
    if (change) changes.push(change);
  }
  // A destination that got a whole event, before it watched only a part, keeps getting follow-ups on the whole.
  const isTold = ({ watch: name, audience }: Announcement): boolean =>
    name === watch.name || (name === '' && watch.destinations.some((each) => audience.includes(each.name)));
  const told = all.filter(isTold);
  for (const event of live) {
    const entry = firstEntryOf(moment, event);
    if (entry && !told.some((each) => isAbout(each, event))) changes.push({ entry, event });
  }
  return changes;
}

function audienceOf(change: Change, watch: Watch, destinations: readonly Subscriber[]): Subscriber[] {
  const { entry, event, earlier, isSilent } = change;
  const subscribes = (each: Subscriber): boolean =>
    entry !== 'retracted' &&
    entry !== 'corrected' &&
    watch.destinations.includes(each) &&
    allows(each.countries, [event.probe_cc]);
  return destinations.filter((each) => !isSilent && (earlier?.audience.includes(each.name) || subscribes(each)));
}

async function readCandidates(
  db: Database,
  announcements: readonly Announcement[],
  { with_suspected, ...options }: { since: Seconds; with_standing: boolean; with_suspected: boolean },
): Promise<Event[]> {
  const events = await db.query<Event>(sql('alerts/candidates'), {
    ...options,
    kinds: [...CENSORSHIP_KINDS, ...(with_suspected ? ['suspected'] : [])],
    alerting_kinds: [...ALERTING_KINDS, 'suspected'],
    event_ids: announcements.map(({ event_id }) => event_id),
    places: announcements.flatMap(({ told }) =>
      [told.sites.length > 0 ? told.sites : ['']].flat().map((site) => new TupleParam([told.probe_cc, site])),
    ),
  });
  return corrected(db, events);
}

/** Logs an alert for each event that is new or has changed materially, and returns how many changes will be sent. */
export async function announce(services: Services): Promise<number> {
  const { db, config } = services;
  const now = services.now();
  const since = Math.max(0, Math.floor(newsSince(now, await readPauses(db))));
  const upgradedAt = Math.max(-1, ...(await readSteps(db, 'upgrade', ALL_TIME)).keys());
  // The newest hour may not be over. Anything later comes from a wrong clock.
  const isNews = (time: string | null, wait = 0): boolean =>
    time !== null && fromIso(time) + wait >= since && fromIso(time) > upgradedAt && fromIso(time) <= now + 2 * HOUR;
  const isFreshMark = (time?: string | null): boolean => Boolean(time && fromIso(time) >= Math.max(since, upgradedAt));
  const destinations = await readSubscribers(db, config);
  const watches = watchesOf(destinations);
  const announcements = await readWatched(db);
  const events = await readCandidates(db, announcements, {
    since,
    with_standing: watches.some((each) => each.standing),
    with_suspected: watches.some((each) => each.suspected),
  });

  const [told, sent] = [new Set<string>(), new Set<string>()];
  const entries: NewEntry[] = [];
  for (const watch of watches) {
    const moment = { services, watch, isNews, isFreshMark };
    const changes = await findChanges(moment, announcements, events);
    for (const change of changes) {
      const { entry, event, detail, earlier, isSilent } = change;
      const event_id = earlier?.event_id ?? event.event_id;
      const isFirstCopy = ({ channel }: Subscriber): boolean =>
        told.size < told.add(digestOf([event.event_id, event.targets, channel])).size;
      const network_layers = event.status === 'ongoing' ? await networkLayersOf(moment, event) : [];
      const merged_ids = changes.flatMap((other) =>
        other !== change && other.event.event_id === event.event_id ? (other.earlier?.event_id ?? []) : [],
      );
      const described = await oneWithContext(db, event);
      if (!isSilent) sent.add(`${event_id} ${entry}`);
      entries.push({
        entry,
        alert_id: digestOf([event_id, earlier?.history.length ?? 0, ...(watch.name ? [watch.name] : [])]),
        event_id,
        watch: watch.name,
        probe_cc: event.probe_cc,
        event: JSON.stringify({ ...described, network_layers, merged_ids, method: DETECTION.version }),
        destinations: audienceOf(change, watch, destinations)
          .filter(isFirstCopy)
          .map(({ name }) => name),
        detail,
        ...(await loadedIn(db, basisOf(event))),
      });
    }
  }
  await append(services, entries);
  return sent.size;
}
