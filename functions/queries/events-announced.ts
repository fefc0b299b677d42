import { omit } from 'es-toolkit';
import { detectedDays, loadedIn } from '../ledger/detected-days.js';
import { sql } from '../platform/assets.js';
import type { Database } from '../platform/database/database.js';
import { DAY, fromIso, type Seconds, startOfDay, type TimeRange } from '../platform/time.js';
import { BEFORE } from './blocks.js';
import type { EventContext } from './events-context.js';
import type { EventFacts } from './events-identity.js';
import type { Event, Marks } from './events-parts.js';

/** All that the alert log says of one event. */
export interface Announcement {
  /** As first announced. The event may have another id by now. */
  readonly event_id: string;
  /** Empty for the whole event; else the name of the watch that follows this part of it. */
  readonly watch: string;
  /** The event as the last alert described it. */
  readonly told: EventFacts;
  /** What that alert knew to be marked false. */
  readonly marks: Marks;
  /** Each network and layer, like `64496 dns`, that any of its alerts knew of. */
  readonly network_layers: readonly string[];
  /** The version of the detector that the last alert came from. Zero if it did not say. */
  readonly method: number;
  readonly history: readonly EventFacts[];
  readonly toldAt: Seconds;
  /** Every destination for which an alert on it has been queued. */
  readonly audience: readonly string[];
  readonly loaded_hours: number;
  readonly loaded_measurements: number;
}

type Alert = [
  sequence: number,
  entry: string,
  event: string,
  to: string[],
  time: Seconds,
  hours: number,
  measurements: number,
];

/** Splits a logged event into the facts from the data, and what reviewers or elapsed time added. */
function parseAlert(json: string): Pick<Announcement, 'told' | 'marks' | 'network_layers' | 'method'> {
  const event: EventFacts &
    Partial<Event & EventContext & Pick<Announcement, 'network_layers' | 'method'> & { merged_ids: string[] }> =
    JSON.parse(json);
  const { mark = '', mark_note = '', corrections, network_layers = [], method = 0, ...rest } = event;
  const added = ['marked_at', 'reviewed_at', 'detected_kind', 'is_unmeasured'] as const;
  const told = omit(rest, [...added, 'merged_ids', 'related', 'spared_sites', 'network_names']);
  return { told, marks: { mark, mark_note, corrections }, network_layers, method };
}

/** Whole events and the parts of them that subscriptions follow, oldest first; of one country, or of all. */
export async function readWatched(db: Database, probe_cc = ''): Promise<Announcement[]> {
  const rows = await db.query<{ event_id: string; watch: string; alerts: [Alert, ...Alert[]] }>(
    sql('alerts/announcements'),
    { probe_cc },
  );
  return rows.map(({ event_id, watch, alerts }) => {
    const [, , event, , toldAt, loaded_hours, loaded_measurements] = alerts.at(-1) ?? alerts[0];
    const all = alerts.map((alert) => parseAlert(alert[2]));
    return {
      event_id,
      watch,
      ...parseAlert(event),
      network_layers: [...new Set(all.flatMap(({ network_layers }) => network_layers))],
      history: all.map(({ told }) => told),
      toldAt,
      audience: [...new Set(alerts.flatMap((alert) => alert[3]))],
      loaded_hours,
      loaded_measurements,
    };
  });
}

/** The same, of whole events only. */
export async function readAnnouncements(db: Database, probe_cc = ''): Promise<Announcement[]> {
  return (await readWatched(db, probe_cc)).filter(({ watch }) => watch === '');
}

/** The hours that an event is based on: from the window of its onset to the last day on which it changed. */
export function basisOf({ started_at, last_detected_at, end_detected_at }: EventFacts): TimeRange {
  const last = Math.max(fromIso(last_detected_at), fromIso(end_detected_at ?? last_detected_at));
  return { from: Math.max(0, startOfDay(fromIso(started_at)) + DAY - BEFORE), to: startOfDay(last - 1) + DAY };
}

/** The archive holds copies, and a rebuild may read fewer of them than the first pass did. */
const COPIES_MARGIN = 0.95;

/**
 * Whether all the data behind an announcement is loaded and detected. Until then, as during a rebuild, a missing or
 * changed event means nothing.
 */
export async function isSettled(db: Database, announcement: Announcement): Promise<boolean> {
  const basis = basisOf(announcement.told);
  const { loaded_hours, loaded_measurements } = await loadedIn(db, basis);
  if (loaded_hours < announcement.loaded_hours) return false;
  if (loaded_measurements < announcement.loaded_measurements * COPIES_MARGIN) return false;
  const { started_at, probe_cc } = announcement.told;
  const days = await detectedDays(db, { from: fromIso(started_at), to: basis.to }, [probe_cc]);
  return days.length > 0 && days.every(({ state }) => state === 'done');
}
