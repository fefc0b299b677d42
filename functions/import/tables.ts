export const KINDS = ['observations', 'judgments', 'changepoints'] as const;
export type Kind = (typeof KINDS)[number];

/** One of OONI's tables. */
export interface SourceTable {
  readonly table: string;
  readonly kind: Kind;
  /** Our table, which receives the rows. */
  readonly into: string;
  /** The column by which it is cut into days. */
  readonly time: string;
  /** Our table of the measurements that we have read ourselves, whose rows are not imported. Default: all are. */
  readonly ours?: string;
}

const observations = (table: string): SourceTable => ({
  table,
  kind: 'observations',
  into: table,
  time: 'measurement_start_time',
  ours: 'measurements',
});

export const SOURCE_TABLES: readonly SourceTable[] = [
  ...['obs_web', 'obs_web_ctrl', 'obs_http_middlebox'].map(observations),
  {
    table: 'analysis_web_measurement',
    kind: 'judgments',
    into: 'analysis_web_measurement',
    time: 'measurement_start_time',
    ours: 'analysis_web_measurement',
  },
  { table: 'event_detector_changepoints', kind: 'changepoints', into: 'imported_changepoints', time: 'ts' },
];
