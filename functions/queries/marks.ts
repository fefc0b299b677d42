import { z } from 'zod';
import { LONGEST, MARK_CHOICES, storedMark } from '../../rules/marks.js';
import { sql } from '../platform/assets.js';
import type { Database } from '../platform/database/database.js';
import type { EventOutline } from './events-identity.js';

/** A reviewer's mark on an event or a block. Only reviewers may read `author` and `private_note`. */
export interface NewMark {
  /** Empty takes an earlier mark back. */
  readonly mark: string;
  readonly note: string;
  readonly private_note?: string;
  readonly author?: string;
}

const upTo = (most: number): z.ZodString => z.string().trim().max(most, `may have ${most} characters at most`);

export const newMarkSchema = z.object({
  mark: z.enum(MARK_CHOICES).transform(storedMark),
  note: upTo(LONGEST.note).default(''),
  private_note: upTo(LONGEST.private_note).default(''),
  author: upTo(LONGEST.author).min(1),
});

export interface HistoryEntry extends Required<NewMark> {
  readonly event_id: string;
  readonly marked_at: string;
  /** What the detector called the event then. Empty for a mark on a block. */
  readonly kind: string;
  /** Like `twitter.com on AS64496`. Empty for a mark on the whole event. */
  readonly block: string;
}

/** Every mark that holds or held for these events and their blocks, oldest first. It is for reviewers alone. */
export function readHistory(
  db: Database,
  ...events: readonly Pick<EventOutline, 'event_id'>[]
): Promise<HistoryEntry[]> {
  return db.query(sql('queries/mark_history'), { event_ids: events.map(({ event_id }) => event_id) });
}
