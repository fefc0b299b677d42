import { CENSORSHIP_KINDS, DEFAULT_KINDS } from '../../../rules/event-kinds.js';
import type { Verdict } from '../../../rules/verdicts.js';
import { detectedDays } from '../../ledger/detected-days.js';
import { readTimeline } from '../../ledger/snapshots.js';
import { sql } from '../../platform/assets.js';
import { setOf } from '../../platform/collections.js';
import { type Database, queryOne } from '../../platform/database/database.js';
import { DAY, fromIso } from '../../platform/time.js';
import type { Block } from '../../queries/blocks.js';
import { networkName } from '../../queries/claims/format.js';
import { type Exclusion, listExclusions } from '../../queries/exclusions.js';
import { type Cell, type Provenance, readCells } from '../cells.js';
import { citationOf } from '../citation.js';
import { Conditions } from '../conditions.js';
import { domainCountsSql, judgmentsSql } from '../counts.js';
import { blocksInPeriod, type Finding, type Grouping, type Place, readFindings } from '../findings.js';
import { readStories, type Story } from './stories.js';

/** This many stories get paragraphs and example measurements. The others appear only in the tables and the CSV. */
export const DETAILED_STORIES = 8;
/** A period up to this long is charted by the hour. */
const HOURLY = 3 * DAY;

/**
 * An example measurement. The row has further columns: its input, its resolver, and the rules that fired with their
 * versions.
 */
export interface Witness {
  readonly measurement_uid: string;
  readonly measurement_start_time: string;
  readonly target: string;
  readonly probe_asn: number;
  readonly verdict: Verdict;
  readonly mechanism: string;
}

export interface Evidence {
  readonly story: Story;
  readonly witnesses: readonly (Witness & { readonly phase: string })[];
}

/** All the data of a report. Every count comes from tier 2 or from the blocks. */
export interface Content extends Place {
  /** Undefined if nothing was measured. */
  readonly total: Finding | undefined;
  /**
   * Distinct measurements. This is fewer than the judgments, since an app's measurement has one for each part of the
   * app.
   */
  readonly n_distinct: number;
  readonly n_set_aside: number;
  readonly by: Readonly<
    Record<'category' | 'network' | 'mechanism' | 'site' | 'target' | 'product', readonly Finding[]>
  >;
  readonly grain: 'hour' | 'day';
  readonly cells: readonly (Cell & Provenance)[];
  readonly blocks: readonly Block[];
  readonly n_false: number;
  /** The most severe first. */
  readonly stories: readonly Story[];
  readonly evidence: readonly Evidence[];
  /** The blocks of events that only look like blocking. */
  readonly explained: readonly Block[];
  readonly exclusions: readonly Exclusion[];
  readonly n_undetected_days: number;
  readonly citation: string;
  readonly test_lists: string;
}

/** Like `Safaricom (AS33771)`. */
export const networkOf = ({ by }: Content, asn: number | string): string =>
  networkName(asn, ownerOf(by.network.find(({ key }) => key === String(asn))));

const ownerOf = (network: Finding | undefined): string => network?.name.replace(/^AS\d+ ?/, '') ?? '';

/** For each story, the measurements before, during and after the block that has the most failures. */
async function evidenceOf(db: Database, probe_cc: string, stories: readonly Story[]): Promise<Evidence[]> {
  const chosen = stories.map((story) => {
    const block = story.blocks.reduce((best, each) => (each.n_own > best.n_own ? each : best));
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
    .withUids(uids);
  const rows = await db.query<Witness>(sql('api/report_witnesses', { where: String(where) }), where.params);
  return chosen.map(({ story, block, uids: own }) => ({
    story,
    witnesses: Object.entries(own).flatMap(([phase, uid]) => {
      const row = rows.find(({ measurement_uid, target }) => measurement_uid === uid && target === block.target);
      return row ? { ...row, phase } : [];
    }),
  }));
}

async function countAll(db: Database, where: Conditions): Promise<Pick<Content, 'n_distinct' | 'n_set_aside'>> {
  const judgments = await judgmentsSql(db, where, { needs: [] });
  const measurements = await domainCountsSql(db, where, []);
  return queryOne(db, sql('api/report_counts', { judgments, measurements }), where.params);
}

export async function readContent(db: Database, place: Place): Promise<Content> {
  const { probe_cc, range } = place;
  const grouped = (by: Grouping, all = false): Promise<Finding[]> => readFindings(db, { ...place, by, all });
  const [[total], category, network] = await Promise.all([grouped('country'), grouped('category'), grouped('network')]);
  const [mechanism, site, target] = await Promise.all([grouped('mechanism'), grouped('site', true), grouped('target')]);
  const grain = range.to - range.from <= HOURLY ? 'hour' : 'day';
  const where = new Conditions().during(range).equal({ probe_cc });
  const query = { where, keys: [], grain, orderBy: 'key', witness: false, limit: 2 ** 32 - 1, offset: 0 } as const;
  const [cells, listed, product, counts] = await Promise.all([
    readCells(db, query),
    blocksInPeriod(db, place, DEFAULT_KINDS),
    grouped('product'),
    countAll(db, where.copy()),
  ]);
  const all = listed.filter(({ kind }) => CENSORSHIP_KINDS.includes(kind));
  const blocks = all.filter(({ mark }) => mark !== 'false');
  const stories = await readStories(db, blocks, new Map(network.map((row) => [Number(row.key), ownerOf(row)])));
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
    by: { category, network, mechanism, site, target, product },
    n_false: all.length - blocks.length,
    evidence: await evidenceOf(db, probe_cc, stories.slice(0, DETAILED_STORIES)),
    // Such a block may never get an end, as when a defective release goes out of use. Treat it as over at its last
    // failure.
    explained: listed.filter(
      ({ kind, last_blocked_at }) => !CENSORSHIP_KINDS.includes(kind) && fromIso(last_blocked_at) >= range.from,
    ),
    n_undetected_days: (await detectedDays(db, range, [probe_cc])).filter(({ state }) => state !== 'done').length,
    citation: await citationOf(db, range, cells),
    test_lists: (await readTimeline(db, 'test_lists')).current,
  };
}
