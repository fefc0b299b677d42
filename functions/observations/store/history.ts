import { sql } from '../../platform/assets.js';
import type { Database } from '../../platform/database/database.js';
import { parseArchiveKey } from '../../platform/archive-key.js';
import type { LedgerIngestsRow, LedgerObjectsRow } from '../../platform/rows/objects.js';
import type { Scope } from '../../platform/scope.js';
import { ALL_TIME, type Seconds } from '../../platform/time.js';
import { filterOf, type Source } from '../listing/selection.js';
import { fullTestName } from '../nettests/registry.js';

export type Counts = Pick<
  LedgerIngestsRow,
  'n_read' | 'n_ingested' | 'n_unsupported' | 'n_filtered' | 'n_rejected' | 'n_observations'
>;
export type PastRead = Counts &
  Pick<LedgerIngestsRow<Seconds>, 'object_key' | 'etag' | 'filter' | 'status' | 'row_version' | 'start_hours'>;

/** What the ledger says about some objects. */
export interface History {
  /** The reads of this key and ETag, one for each filter. */
  readsOf(source: Source): readonly PastRead[];
  /** The earlier read that already covers this object for the scope, if there is one. */
  settledBy(source: Source, scope: Scope): PastRead | undefined;
}

/** Naming the batch that the objects make up narrows the query. */
export async function readHistory(
  db: Database,
  sources: readonly Source[],
  batch = { plan_id: '', batch: 0 },
): Promise<History> {
  const hours = sources.map(({ arrival_hour }) => arrival_hour);
  const rows = await db.query<PastRead>(sql('observations/reads'), {
    ...batch,
    from: hours.reduce((first, hour) => Math.min(first, hour || first), ALL_TIME.to),
    last: hours.reduce((last, hour) => Math.max(last, hour), 0),
    unkeyed: hours.includes(0),
  });
  const reads = new Map<string, PastRead[]>();
  const readsOf = ({ object_key, etag }: Source | PastRead): PastRead[] => reads.get(`${object_key} ${etag}`) ?? [];
  for (const row of rows) reads.set(`${row.object_key} ${row.etag}`, [...readsOf(row), row]);
  return {
    readsOf,
    settledBy: (source, scope) =>
      readsOf(source).find(
        ({ status, filter, row_version }) =>
          status !== 'failed' &&
          row_version >= (scope.reingest_before ?? 0) * 1e6 &&
          (filter === '' || filter === filterOf(source, scope).name),
      ),
  };
}

/** Records what each key holds now. */
export function recordObjects(db: Database, sources: readonly Source[], row_version: number): Promise<void> {
  const rows = sources.map(({ arrival_hour, object_key, etag, size, location }): LedgerObjectsRow<Seconds> => {
    const { country = '', test = '' } = parseArchiveKey(object_key) ?? {};
    return {
      arrival_hour,
      object_key,
      etag,
      size,
      location,
      probe_cc: country,
      test_name: fullTestName(test),
      row_version,
    };
  });
  return db.insert('ledger_objects', rows);
}
