// Builds the equivalent of OONI's `fastpath` table from tiers 1 and 2: one row and one outcome for each measurement.
import { z } from 'zod';
import { arrayOf } from '../../../../rules/sql-text.js';
import { OONI_OUTCOMES, type OoniOutcome, VERDICTS } from '../../../../rules/verdicts.js';
import { measurementsSql } from '../../../ledger/counted.js';
import { sql } from '../../../platform/assets.js';
import { Conditions } from '../../conditions.js';
import { asn, commaSeparated, country, hostname, text } from '../../parameters.js';

/** A SQL list of the verdicts that have one of these outcomes. */
export function verdictsOf(...outcomes: OoniOutcome[]): string {
  return arrayOf(VERDICTS.filter((verdict) => outcomes.includes(OONI_OUTCOMES[verdict])));
}

/** The outcomes in which each of OONI's flags is set. What is confirmed is also an anomaly. */
export const FLAGS = {
  anomaly: ['anomaly', 'confirmed'],
  confirmed: ['confirmed'],
  failure: ['failure'],
} satisfies Record<string, OoniOutcome[]>;

/** OONI's four words for how a site is blocked. Empty if it is not. */
export const BLOCKING_TYPE = `multiIf(verdict NOT IN ${verdictsOf(...FLAGS.anomaly)}, '', startsWith(mechanism, 'dns.'), 'dns',
  startsWith(mechanism, 'tcp.') OR startsWith(mechanism, 'ip.'), 'tcp_ip', startsWith(mechanism, 'http.blockpage'), 'http-diff', 'http-failure')`;

/** The parameters that the list and the counts share. */
export const filters = {
  input: text.optional(),
  category_code: text
    .toUpperCase()
    .optional()
    .describe("Of the input's exact URL, in its country's list or the global one"),
  domain: commaSeparated(hostname),
  probe_cc: commaSeparated(country),
  probe_asn: commaSeparated(asn).describe(
    'Like 8048 or AS8048, between commas. AS0 is left out unless it is asked for',
  ),
  test_name: commaSeparated(text),
  ooni_run_link_id: commaSeparated(text),
};

type Filters = z.output<z.ZodObject<typeof filters>>;

/**
 * Two WHERE clauses that share parameters: `stored` filters table rows, and `whole` the measurements aggregated from
 * them.
 */
export class Selection {
  readonly stored = new Conditions();
  readonly whole = new Conditions(this.stored.params);
  /** Whether to add the category column. It costs two joins, so it is off unless needed. */
  hasCategory = false;

  filter({ category_code, domain, input, probe_cc, probe_asn, test_name, ooni_run_link_id }: Filters): this {
    this.stored.equal({ target: domain, input, probe_cc, probe_asn, test_name, ooni_run_link_id });
    // Every table keeps AS0 apart, so this does not call for one that is by network.
    if (probe_asn.length === 0) this.stored.add('probe_asn != 0', []);
    this.whole.equal({ category_code });
    this.hasCategory ||= category_code !== undefined;
    return this;
  }

  /** The indexes on `report_id` do not work under FINAL, so a subquery turns it into the sort keys. */
  filterByReport(report_id: string): this {
    const key = 'toDate(measurement_start_time), measurement_start_time, measurement_id';
    const id = this.stored.bind(report_id, 'String');
    const places = ['measurements', 'analysis_web_measurement'].map(
      (table) => `SELECT ${key} FROM ${table} WHERE report_id = ${id}`,
    );
    this.stored.add(`(${key}) IN (${places.join(' UNION ALL ')})`);
    return this;
  }

  /** For the statements in sql/api/fastpath. */
  get fragments(): { measurements: string; where: string } {
    const plain = measurementsSql(String(this.stored));
    const measurements = this.hasCategory ? sql('api/fastpath/categorized', { measurements: plain }) : plain;
    return { measurements, where: String(this.whole) };
  }
}
