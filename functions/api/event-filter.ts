import { probeDefectSql } from '../../rules/probe-defects.js';
import { sql } from '../platform/assets.js';
import type { Database } from '../platform/database/database.js';
import { ALL_TIME, fromIso, type TimeRange } from '../platform/time.js';
import { blockScopeSql, coversSql } from '../queries/block-scope.js';
import { BEFORE, listBlocks } from '../queries/blocks.js';
import { type Event, findEvent } from '../queries/events.js';
import type { Conditions } from './conditions.js';
import { HttpError } from './route.js';

/** At most this many of an event's targets are used in a filter, so that they fit in a query parameter. */
export const MAX_TARGETS = 2000;

/** The two periods for which a block has counts. */
export const PHASES = ['before', 'during'] as const;
export type Phase = (typeof PHASES)[number];

export async function requireEvent(db: Database, event_id: string): Promise<Event> {
  const event = await findEvent(db, event_id);
  if (!event) throw new HttpError(404, 'No event has, or was announced under, this id');
  return event;
}

/**
 * Keeps the rows of the event's targets or URLs, in any country and at any time. A shutdown has no targets, so all rows
 * are kept.
 */
export function filterByEvent(where: Conditions, { targets, inputs }: Event): Conditions {
  return where.equal({ target: targets.slice(0, MAX_TARGETS), input: inputs.slice(0, MAX_TARGETS) });
}

/** Keeps the rows of tier 2 that the event's blocks count: each block's own target, network and dates. */
export async function filterByBlocks(db: Database, where: Conditions, event: Event, phase: Phase): Promise<Conditions> {
  const { event_id, probe_cc } = event;
  const onset = fromIso(event.started_at);
  // An event may have ended while one of its blocks has not.
  const ends = (await listBlocks(db, { event_ids: [event_id], countries: [probe_cc] })).map(
    ({ started_at, ended_at }) =>
      phase === 'before' ? fromIso(started_at) : ended_at === null ? ALL_TIME.to : fromIso(ended_at),
  );
  const range: TimeRange = {
    from: phase === 'before' ? Math.max(0, onset - BEFORE) : onset,
    to: ends.reduce((a, b) => Math.max(a, b), onset),
  };
  where.equal({ probe_cc }).during(range);
  const covers = phase === 'before' ? coversSql(`onset - ${where.bind(BEFORE, 'UInt32')}`, 'onset') : coversSql();
  const own = {
    probe_cc: where.bind(probe_cc, 'String'),
    event_id: where.bind(event_id, 'String'),
    is_false: where.bind(event.mark === 'false', 'Bool'),
  };
  const fragments = { ...own, covers, scope: blockScopeSql(), is_defective: probeDefectSql() };
  return where.add(sql('api/of_blocks', { where: String(where), ...fragments }));
}
