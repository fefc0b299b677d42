import { z } from 'zod';
import { OONI_OUTCOMES, type OoniOutcome, type Verdict } from '../../../../rules/verdicts.js';
import { sql } from '../../../platform/assets.js';
import type { Database } from '../../../platform/database/database.js';
import { Conditions } from '../../conditions.js';
import { fields } from '../../fields.js';
import type { Window } from '../../paging.js';
import { BLOCKING_TYPE, FLAGS, type Selection } from './source.js';

export interface Row {
  readonly measurement_uid: string;
  readonly measurement_id: string;
  readonly report_id: string;
  readonly input: string;
  readonly test_name: string;
  readonly probe_cc: string;
  readonly probe_asn: number;
  readonly verdict: Verdict | '';
  readonly mechanism: string;
  readonly milliseconds: number;
  readonly category: string;
  readonly blocking_type: string;
}

export function readRows(db: Database, selection: Selection, window: Window & { order: string }): Promise<Row[]> {
  const category = selection.hasCategory ? 'category_code' : "''";
  const statement = sql('api/fastpath/list', {
    ...selection.fragments,
    category,
    blocking_type: BLOCKING_TYPE,
    order: window.order,
  });
  return db.query(statement, { ...selection.stored.params, ...window });
}

const fingerprint = z.object({
  name: z.string(),
  scope: z.string(),
  location_found: z.string(),
  confidence_no_fp: z.int(),
  expected_countries: z.array(z.string()),
});

export const scoresSchema = z.object({
  blocking_general: z.number().describe('1 for an anomaly, else 0'),
  ...fields(z.number().describe('Always 0'), 'blocking_global blocking_country blocking_isp blocking_local'),
  analysis: z
    .object({ blocking_type: z.string().describe('dns, tcp_ip, http-failure or http-diff') })
    .optional()
    .describe('Of an anomaly'),
  fingerprints: z.array(fingerprint),
  verdict: z.string().describe('Ours. Empty for a test that is not judged'),
  mechanism: z.string(),
});

/** The fields that the routes `measurements` and `measurement_meta` share. */
export const describedFields = {
  measurement_uid: z.string(),
  report_id: z.string(),
  input: z.string().nullable(),
  test_name: z.string(),
  probe_cc: z.string(),
  anomaly: z.boolean(),
  confirmed: z.boolean(),
  failure: z.boolean(),
  verification_status: z
    .string()
    .describe("verified, failed or unverified: the collector's word on the upload's credential"),
};

type Described = z.output<z.ZodObject<typeof describedFields>> & { scores: z.output<typeof scoresSchema> };
type Matched = Omit<z.output<typeof fingerprint>, 'expected_countries'> &
  Record<'measurement_id' | 'expected_countries', string>;

async function readFingerprints(db: Database, rows: readonly Row[]): Promise<Matched[]> {
  if (rows.length === 0) return [];
  const where = new Conditions().equal({
    'toDate(measurement_start_time)': rows.map(({ milliseconds }) => new Date(milliseconds).toISOString().slice(0, 10)),
    probe_cc: rows.map(({ probe_cc }) => probe_cc),
    measurement_id: rows.map(({ measurement_id }) => measurement_id),
  });
  return db.query(sql('api/fastpath/fingerprints', { where: String(where) }), where.params);
}

async function readVerifications(db: Database, rows: readonly Row[]): Promise<Map<string, string>> {
  const found = await db.query<{ measurement_id: string; status: string }>(sql('api/fastpath/verified'), {
    times: rows.map(({ milliseconds }) => milliseconds),
    ids: rows.map(({ measurement_id }) => measurement_id),
  });
  return new Map(found.map(({ measurement_id, status }) => [measurement_id, status]));
}

/**
 * Loads the fingerprints and verification statuses of these rows, and returns a function that puts a row in OONI's
 * format.
 */
export async function describer(db: Database, rows: readonly Row[]): Promise<(row: Row) => Described> {
  const statuses = await readVerifications(db, rows);
  const matched = new Map<string, z.output<typeof fingerprint>[]>();
  for (const { measurement_id, expected_countries, ...rest } of await readFingerprints(db, rows)) {
    const found = { ...rest, expected_countries: expected_countries.split(',').filter(Boolean) };
    matched.set(measurement_id, [...(matched.get(measurement_id) ?? []), found]);
  }
  return ({
    measurement_uid,
    measurement_id,
    report_id,
    input,
    test_name,
    probe_cc,
    verdict,
    mechanism,
    blocking_type,
  }) => {
    const has = (outcomes: readonly OoniOutcome[]): boolean =>
      verdict !== '' && outcomes.includes(OONI_OUTCOMES[verdict]);
    const unused = { blocking_global: 0, blocking_country: 0, blocking_isp: 0, blocking_local: 0 };
    const fingerprints = matched.get(measurement_id) ?? [];
    return {
      measurement_uid,
      report_id,
      input: input || null,
      test_name,
      probe_cc,
      anomaly: has(FLAGS.anomaly),
      confirmed: has(FLAGS.confirmed),
      failure: has(FLAGS.failure),
      scores: {
        blocking_general: Number(has(FLAGS.anomaly)),
        ...unused,
        ...(blocking_type && { analysis: { blocking_type } }),
        fingerprints,
        verdict,
        mechanism,
      },
      verification_status: statuses.get(measurement_id) ?? 'unverified',
    };
  };
}
