import { productSql } from '../../rules/products.js';
import { INTERFERENCE } from '../../rules/verdicts.js';
import { sql } from '../platform/assets.js';
import { groupBy, setOf } from '../platform/collections.js';
import type { Database } from '../platform/database/database.js';
import { digestOf } from '../platform/digest.js';
import type { FoldedBlocksRow } from '../platform/rows/blocks.js';
import { type Seconds, startOfDay } from '../platform/time.js';

/** The mechanisms that put a page or a certificate in the site's place. */
export const WITH_ARTEFACTS = 'blockpage$|^tls[.]mitm';

const COLUMNS = ['blockpage_titles', 'certificate_issuers', 'fingerprints', 'products'] as const;

export type Artefacts = Pick<FoldedBlocksRow, (typeof COLUMNS)[number] | 'sample_digest'>;

/** A block with its first few measurements that were shown an artefact. */
export interface Sampled extends Pick<FoldedBlocksRow, 'block_id' | 'probe_cc' | 'target'> {
  readonly sample: readonly (readonly [time: Seconds, uid: string, mechanism: string, fingerprints_id: number])[];
}

export const ARTEFACT_PARAMS = { interference: INTERFERENCE, with_artefacts: WITH_ARTEFACTS };

/** A subquery: the failed rows of tier 2 that pass a condition, each with its artefacts. It needs `ARTEFACT_PARAMS`. */
export function artefactsSql(where: string): string {
  return sql('queries/artefacts', {
    where,
    product_of_fingerprint: productSql("concat(name, ' ', other_names, ' ', notes, ' ', pattern)"),
    product_of_text: productSql('text'),
  });
}

/** The values that at least half of a sample shows, so that one unusual measurement cannot attribute a block to a product. */
function usualIn(rows: readonly Artefacts[], sample_digest: string): Artefacts {
  const usual = (column: (typeof COLUMNS)[number]): string[] => {
    const seen = groupBy(
      rows.flatMap((row) => row[column]),
      String,
    );
    return setOf([...seen].flatMap(([value, { length }]) => (2 * length >= rows.length ? value : [])));
  };
  return {
    blockpage_titles: usual('blockpage_titles'),
    certificate_issuers: usual('certificate_issuers'),
    fingerprints: usual('fingerprints'),
    products: usual('products'),
    sample_digest,
  };
}

export const NO_ARTEFACTS = usualIn([], '');

/** The artefacts by block. A sample is read only once, since retention may later drop its observations. */
export async function readArtefacts(db: Database, all: readonly Sampled[]): Promise<Map<string, Artefacts>> {
  const blocks = all.filter(({ sample }) => sample.length > 0);
  if (blocks.length === 0) return new Map();
  const countries = setOf(blocks.map(({ probe_cc }) => probe_cc));
  const stored = await db.query<Artefacts & { block_id: string }>(
    `SELECT block_id, sample_digest, ${COLUMNS.join(', ')} FROM folded_blocks FINAL
    WHERE probe_cc IN {countries:Array(String)} AND block_id IN {ids:Array(String)}`,
    { countries, ids: blocks.map(({ block_id }) => block_id) },
  );
  const found = new Map(stored.map(({ block_id, ...artefacts }) => [block_id, artefacts]));
  const unread = blocks.filter(({ block_id, sample }) => found.get(block_id)?.sample_digest !== digestOf(sample));
  if (unread.length === 0) return found;
  const samples = unread.flatMap(({ sample }) => sample);
  const rows = await db.query<Artefacts & { measurement_uid: string; target: string }>(
    artefactsSql(`toDate(measurement_start_time) IN (SELECT toDate(toDateTime(arrayJoin({days:Array(UInt32)}))))
      AND probe_cc IN {countries:Array(String)} AND target IN {targets:Array(String)} AND measurement_uid IN {uids:Array(String)}`),
    {
      ...ARTEFACT_PARAMS,
      countries,
      days: setOf(samples.map(([time]) => startOfDay(time))),
      targets: setOf(unread.map(({ target }) => target)),
      uids: samples.map(([, uid]) => uid),
    },
  );
  const byUid = groupBy(rows, ({ measurement_uid, target }) => `${measurement_uid} ${target}`);
  for (const { block_id, target, sample } of unread) {
    const own = sample.flatMap(([, uid]) => byUid.get(`${uid} ${target}`) ?? []);
    found.set(block_id, usualIn(own, digestOf(sample)));
  }
  return found;
}
