import { LOCAL_PREFIX } from '../../rules/candidates.js';
import { BURST_COLUMNS, HAS_WRONG_CLOCK, THRESHOLDS } from '../../rules/quality.js';
import { REGISTRY } from '../../rules/registry.js';
import type { Registry } from '../../rules/rule.js';
import { appFragments, firedFragments, signFragments, weighingFragments } from '../../rules/scoring-sql.js';
import { stagingFragments } from '../../rules/staged-facts.js';
import { literal } from '../../rules/sql-text.js';
import { excludedSql } from '../ledger/set-aside.js';
import { IN_HOURS, START_HOUR } from '../ledger/steps.js';
import { seesTierOne } from '../ledger/tier-1-seen.js';
import { sql } from '../platform/assets.js';
import { sees } from '../platform/database/visibility.js';
import { digestOf } from '../platform/digest.js';

/** Copied from tier 1 as they are. */
const MEASUREMENT_COLUMNS = [
  'measurement_uid',
  'measurement_id',
  'measurement_start_time',
  'arrival_time',
  'report_id',
  'session_id',
  'probe_id',
  'ooni_run_link_id',
  'test_name',
  'test_version',
  'software_name',
  'software_version',
  'engine_version',
  'probe_cc',
  'probe_asn',
  'probe_as_org_name',
  'resolver_asn',
  'resolver_as_cc',
  'network_type',
].join(', ');

/** The columns that do not depend on the weights or order of the rules. */
const CARRIED_COLUMNS = `${MEASUREMENT_COLUMNS}, input, top_probe_analysis, target, domain, handshake_ms, fetch_ms,
  pool_tried, pool_lost, pool_down, fingerprints_snapshot, findings`;

const FINDINGS_TYPE = `Array(Tuple(layer Enum8('dns' = 1, 'tcp' = 2, 'tls' = 3, 'http' = 4), depth UInt8, hostname String,
  address String, port UInt16, failure String, symptom String, rules Array(String), fingerprints Array(String)))`;

/** The statements that are compiled from a registry of rules, and the id under which their results are stored. */
export interface RuleSet {
  /** Like `1a2b3c4d-5e6f7a8b`: a hash of the conditions, then one of the weights and order. */
  readonly id: string;
  /** Puts the endpoints of tier 1 beside their controls, in `analysis_staging`. */
  readonly stage: string;
  /** Scores what was staged. */
  readonly score: string;
  /** Applies new weights to the rule matches that tier 2 already holds. */
  readonly reweigh: string;
}

/** How many networks must agree on a result before it serves as the control of a measurement that has none. */
const QUORUM = 2;

/** The files in sql/analysis that lead from staged endpoints to rule matches. Each reads the one before it. */
const STAGES = ['staged', 'by_address', 'by_host', 'marked', 'facts', 'fired', 'rule_matches'];

function statementsOf(registry: Registry): { stage: string; matches: string } {
  // Observations that were imported lack what the rules need, and came with OONI's judgments.
  const words = {
    in_hours: `${IN_HOURS} AND row_version > 0`,
    hour: START_HOUR,
    quorum: String(QUORUM),
    ...signFragments(),
    ...appFragments(),
  };
  const local = { local_prefix: literal(LOCAL_PREFIX) };
  const shared = {
    ...words,
    ...local,
    page_key: sql('analysis/page_key', local),
    marks: sql('analysis/marks'),
    names: sql('analysis/names', words),
  };
  const fragments = {
    ...shared,
    ...stagingFragments(),
    ...firedFragments(registry),
    controls: sql('analysis/controls', {
      ...shared,
      unfit: sql('analysis/unfit', {
        in_hours: IN_HOURS,
        excluded: excludedSql({ among: 'measurements' }),
        has_wrong_clock: HAS_WRONG_CLOCK,
        burst_columns: BURST_COLUMNS,
        volume: String(THRESHOLDS.volume),
      }),
      agreed_tcp: sql('analysis/agreed_ports', { votes: 'tcp_votes' }),
      agreed_tls: sql('analysis/agreed_ports', { votes: 'tls_votes' }),
    }),
    pools: sql('analysis/pools', shared),
    fingerprints: sql('analysis/fingerprints', shared),
    measurement_columns: MEASUREMENT_COLUMNS,
    sees_tier_1: seesTierOne(['measurements', 'obs_web', 'obs_web_ctrl'], IN_HOURS),
    sees_staged: sees('count() = {staged:UInt64}', 'analysis_staging WHERE attempt = {attempt:String}'),
    findings_type: literal(FINDINGS_TYPE),
  };
  const read = (name: string, source: string): string => sql(`analysis/${name}`, { ...fragments, source });
  // ClickHouse plans deep subqueries slowly, and replans a view for each view around it. One view in the middle is fastest.
  const nest = (source: string, name: string): string => `${name === 'facts' ? 'view' : ''}(\n${read(name, source)}\n)`;
  return { stage: read('stage', read('compared', nest('', 'endpoints'))), matches: STAGES.reduce(nest, '') };
}

/** The hash ignores comments and layout, so that rewording a comment does not make every hour stale. */
function nameOf(statement: string): string {
  return digestOf(statement.replace(/(^|\s)-- .*$/gm, ' ').replace(/\s+/g, ' ')).slice(0, 8);
}

export function ruleSetOf(registry: Registry = REGISTRY): RuleSet {
  const fragments = { ...weighingFragments(registry), carried: CARRIED_COLUMNS };
  const weigh = (source: string, into = 'analysis_web_measurement'): string =>
    sql('analysis/weigh', { ...fragments, source, into });
  const { stage, matches } = statementsOf(registry);
  return {
    id: `${nameOf(stage + matches)}-${nameOf(weigh('', ''))}`,
    stage,
    score: weigh(matches),
    reweigh: weigh(
      `(SELECT ${CARRIED_COLUMNS} FROM analysis_web_measurement FINAL WHERE ${IN_HOURS} AND row_version > 0)`,
    ),
  };
}
