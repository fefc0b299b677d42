import { readCounts } from '../../../ledger/counted.js';
import type { Database } from '../../../platform/database/database.js';
import type { TimeRange } from '../../../platform/time.js';
import { domainCountsSql } from '../../counts.js';
import type { Selection } from './source.js';

/** The filters and axes for which the precomputed counts have no column. */
const FINER_THAN_COUNTS = ['input', 'category_code', 'ooni_run_link_id'];

interface Request {
  readonly within: TimeRange;
  /** Its filters and axes. */
  readonly named: readonly string[];
  readonly byHour: boolean;
  readonly asns: readonly number[];
}

/**
 * The fragments of `counts.sql`: its source rows, and how many measurements each row stands for. It uses the
 * precomputed counts unless the request needs a finer filter or axis.
 */
export async function rowsToCount(
  db: Database,
  selection: Selection,
  { within, named, byHour, asns }: Request,
): Promise<Record<'measurements' | 'where' | 'size', string>> {
  const { stored } = selection;
  if (byHour || named.some((name) => FINER_THAN_COUNTS.includes(name))) {
    stored.counted(within);
    return { ...selection.fragments, size: '1' };
  }
  if (named.includes('domain')) {
    const measurements = await domainCountsSql(
      db,
      stored,
      named.includes('probe_asn') ? ['target', 'probe_asn'] : ['target'],
    );
    return { ...selection.fragments, measurements, size: 'n' };
  }
  const counts = await readCounts(db, within, { units: asns.length > 0 ? ['month', 'day'] : ['day'], asns });
  Object.assign(stored.params, counts.params);
  return { ...selection.fragments, measurements: counts.groups(String(stored)), size: 'n' };
}
