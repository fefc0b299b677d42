export interface KeptTable {
  readonly table: string;
  /** SQL that cuts the table into pieces, which are written apart. Default: one piece. */
  readonly piece?: string;
  /** SQL that selects the rows to keep. Default: all. */
  readonly where?: string;
  /** A SQL aggregate that changes when a piece does. Default: a hash of every value. */
  readonly digest?: string;
  /** For a large table that is not urgent: only the first scheduled backup of a day scans it. Default: every backup does. */
  readonly isDaily?: true;
}

const SNAPSHOTS = ['fingerprints_dns', 'fingerprints_http', 'citizenlab', 'asnmeta', 'netinfo'];

/** The subquery finds the days by an index, which FINAL cannot use, so that days without imported rows are not read. */
const IMPORTED = `row_version = 0 AND toDate(measurement_start_time) IN (
  SELECT toDate(measurement_start_time) FROM analysis_web_measurement WHERE row_version = 0)`;

/** The tables that cannot be rebuilt from the archive. A table is copied before those that it refers to. */
export const KEPT_TABLES: readonly KeptTable[] = [
  { table: 'alert_log', piece: 'toYYYYMM(logged_at)' },
  { table: 'event_marks' },
  { table: 'block_marks' },
  { table: 'exclusions' },
  { table: 'detector_overrides' },
  { table: 'former_events', piece: 'toYYYYMM(fromUnixTimestamp64Micro(toInt64(row_version)))' },
  { table: 'folded_events', piece: 'toYYYYMM(started_at)' },
  { table: 'folded_blocks', piece: 'toYYYYMM(started_at)' },
  ...['blocks', 'episodes', 'changepoints'].map((name) => ({
    table: `event_detector_${name}`,
    piece: 'toDate(day)',
  })),
  { table: 'analysis_history', piece: 'toDate(measurement_start_time)', digest: 'sum(row_version)', isDaily: true },
  // Imported rows have no measurements behind them.
  { table: 'analysis_web_measurement', piece: 'toDate(measurement_start_time)', where: IMPORTED },
  { table: 'imported_changepoints', piece: 'toYYYYMM(ts)' },
  { table: 'ledger_schedule' },
  { table: 'reference_pins' },
  { table: 'reference_snapshots' },
  // A snapshot's id is already a digest of its rows.
  ...SNAPSHOTS.map((name) => ({ table: `${name}_snapshots`, piece: 'snapshot_id', digest: '0' })),
];
