import { CENSORSHIP_KINDS, DEFAULT_KINDS } from '../../../rules/event-kinds.js';
import type { Verdict } from '../../../rules/verdicts.js';
import { detectedDays } from '../../ledger/detected-days.js';
import { isCountedSql } from '../../ledger/set-aside.js';
import { readTimeline } from '../../ledger/snapshots.js';
import { sql } from '../../platform/assets.js';
import { groupBy, setOf } from '../../platform/collections.js';
import { type Database, queryOne } from '../../platform/database/database.js';
import { DAY, fromIso } from '../../platform/time.js';
import type { Block } from '../../queries/blocks.js';
import { type Event, listEvents } from '../../queries/events.js';
import { partOf } from '../../queries/events-parts.js';
import { type Exclusion, listExclusions } from '../../queries/exclusions.js';
import { type Cell, type Provenance, readCells } from '../cells.js';
import { Conditions } from '../conditions.js';
import { blocksInPeriod, type Finding, type Grouping, type Place, readFindings } from '../findings.js';

/** So many events get a paragraph and witnesses. The others are in the tables and the CSV. */
export const TOLD_EVENTS = 8;
/** Up to this long, a period is charted by the hour. */
const HOURLY = 3 * DAY;

/** It also has its input, resolver, the rules that fired and what they came from. */
export interface Witness {
  readonly measurement_uid: string;
  readonly measurement_start_time: string;
  readonly target: string;
  readonly probe_asn: number;
  readonly verdict: Verdict;
  readonly mechanism: string;
}

/** An event as its blocks in the period describe it. */
export interface Story {
  readonly event: Event;
  readonly blocks: readonly [Block, ...Block[]];
}

export interface Evidence {
  readonly story: Story;
  readonly witnesses: readonly (Witness & { readonly phase: string })[];
}

/** All that a report says. Nothing in it is counted anywhere but in tier 2 and its blocks. */
export interface Content extends Place {
  /** Undefined if nothing was measured. */
  readonly total: Finding | undefined;
  /** A measurement of an app has a judgment for each of its parts. */
  readonly n_distinct: number;
  readonly n_set_aside: number;
  readonly by: Readonly<Record<'category' | 'network' | 'mechanism' | 'site' | 'target', readonly Finding[]>>;
  readonly grain: 'hour' | 'day';
  readonly cells: readonly (Cell & Provenance)[];
  readonly blocks: readonly Block[];
  readonly n_false: number;
  /** Those with an onset first, the widest first. */
  readonly stories: readonly Story[];
  readonly evidence: readonly Evidence[];
  /** Events that only look like blocking. */
  readonly explained: readonly Event[];
  readonly exclusions: readonly Exclusion[];
  readonly n_undetected_days: number;
  readonly test_lists: string;
}

function storiesOf(blocks: readonly Block[], events: readonly Event[]): Story[] {
  const known = new Map(events.map((event) => [event.event_id, event]));
  const isOld = ({ event }: Story): number => Number(event.kind === 'standing');
  return [...groupBy(blocks, ({ event_id }) => event_id)]
    .map(([id, own]) => {
      const whole = known.get(id) ?? { kind: own[0].kind, is_national: false, mark: '', mark_note: '' };
      return { event: partOf(whole, own), blocks: own };
    })
    .sort((a, b) => isOld(a) - isOld(b) || b.blocks.length - a.blocks.length || b.event.n_failed - a.event.n_failed);
}

/** Of each story, the three measurements of its best-seen block. */
async function evidenceOf(db: Database, probe_cc: string, stories: readonly Story[]): Promise<Evidence[]> {
  const chosen = stories.map((story) => {
    const block = story.blocks.reduce((best, each) => (each.n_failed > best.n_failed ? each : best));
    return {
      story,
      block,
      uids: { Before: block.witness_before, During: block.witness_during, After: block.witness_after },
    };
  });
  const uids = chosen.flatMap((each) => Object.values(each.uids)).filter(Boolean);
  if (uids.length === 0) return [];
  const where = new Conditions()
    .equal({ probe_cc, target: setOf(chosen.map(({ block }) => block.target)) })
    .judged(uids);
  const rows = await db.query<Witness>(sql('api/report_witnesses', { where: String(where) }), where.params);
  return chosen.map(({ story, block, uids: own }) => ({
    story,
    witnesses: Object.entries(own).flatMap(([phase, uid]) => {
      const row = rows.find(({ measurement_uid, target }) => measurement_uid === uid && target === block.target);
      return row ? { ...row, phase } : [];
    }),
  }));
}

export async function readContent(db: Database, place: Place): Promise<Content> {
  const { probe_cc, range } = place;
  const grouped = (by: Grouping, all = false): Promise<Finding[]> => readFindings(db, { ...place, by, all });
  const [[total], category, network] = await Promise.all([grouped('country'), grouped('category'), grouped('network')]);
  const [mechanism, site, target] = await Promise.all([grouped('mechanism'), grouped('site', true), grouped('target')]);
  const grain = range.to - range.from <= HOURLY ? 'hour' : 'day';
  const where = new Conditions().during(range).equal({ probe_cc });
  const query = { where, keys: [], grain, orderBy: 'key', witness: false, limit: 2 ** 32 - 1, offset: 0 } as const;
  const [cells, all, events, counts] = await Promise.all([
    readCells(db, query),
    blocksInPeriod(db, place),
    listEvents(db, { countries: [probe_cc], kinds: DEFAULT_KINDS, statuses: ['ongoing', 'ended'], ...range }),
    queryOne<{ n_distinct: number; n_set_aside: number }>(
      db,
      sql('api/report_counts', { is_counted: isCountedSql() }),
      { probe_cc, ...range },
    ),
  ]);
  const blocks = all.filter(({ mark }) => mark !== 'false');
  const stories = storiesOf(blocks, events);
  const exclusions = (await listExclusions(db)).filter(
    ({ withdrawn_at, since, until, probe_cc: own }) =>
      counts.n_set_aside > 0 &&
      withdrawn_at === null &&
      (own === '' || own === probe_cc) &&
      (since === null || fromIso(since) < range.to) &&
      (until === null || fromIso(until) > range.from),
  );
  return {
    ...{ ...place, ...counts, total, grain, cells, blocks, stories, exclusions },
    by: { category, network, mechanism, site, target },
    n_false: all.length - blocks.length,
    evidence: await evidenceOf(db, probe_cc, stories.slice(0, TOLD_EVENTS)),
    explained: events.filter(({ kind }) => !CENSORSHIP_KINDS.includes(kind)),
    n_undetected_days: (await detectedDays(db, range, [probe_cc])).filter(({ state }) => state !== 'done').length,
    test_lists: (await readTimeline(db, 'test_lists')).current,
  };
}
