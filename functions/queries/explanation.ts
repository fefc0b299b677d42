import { listRules } from '../../rules/registry.js';
import { RULE_SET_ID } from '../../rules/rule-set-id.js';
import { type Layer, LAYERS, type RuleClass } from '../../rules/rule.js';
import {
  type CellVerdict,
  cellVerdict,
  OONI_OUTCOMES,
  type OoniOutcome,
  type Tally,
  type Verdict,
} from '../../rules/verdicts.js';
import { isCountedSql } from '../ledger/set-aside.js';
import { sql } from '../platform/assets.js';
import { fromIso, HOUR, type Seconds, startOfHour, toIso } from '../platform/time.js';
import { type Database, type Params, queryOne } from '../platform/database/database.js';
import type { AnalysisWebMeasurementRow } from '../platform/rows/analysis.js';
import { type Tampering, tamperingOf } from './explanation-middlebox.js';
import {
  EARLIER,
  type EarlierVerdict,
  type Evidence,
  type MeasurementFacts,
  type MeasurementRows,
  readRows,
} from './explanation-rows.js';
import { controlSentence, describeRule, reasonOf, remarkOn } from './explanation-words.js';

/** The rules that matched one layer of one endpoint, as tier 2 stores them in its column `findings`. */
interface StoredRuleMatch {
  readonly layer: Layer;
  /** Redirects before it. */
  readonly depth: number;
  readonly hostname: string;
  /** Or the name that a CNAME gave. */
  readonly address: string;
  readonly port: number;
  readonly failure: string;
  readonly rules: readonly string[];
  readonly fingerprints: readonly string[];
}

export interface FiredRule {
  readonly id: string;
  /** Empty if today's registry no longer has the rule. */
  readonly description: string;
}

export interface RuleMatch extends Omit<StoredRuleMatch, 'rules'> {
  /** In today's order, in which the first wins. */
  readonly rules: readonly FiredRule[];
}

export interface LayerJudgment {
  readonly layer: Layer;
  readonly class: RuleClass;
  readonly blocked: number;
  readonly down: number;
  readonly ok: number;
  readonly rule: FiredRule;
  readonly failure: string | null;
  readonly mechanism: string;
}

export interface Judgment {
  readonly target: string;
  readonly verdict: Verdict;
  readonly ooni_outcome: OoniOutcome;
  readonly mechanism: string;
  readonly failed_hostname: string;
  /** The mechanism, the count of a pool's members, and why it is inconclusive, in sentences. */
  readonly reason: string;
  /** Null unless the target is a pool. `down` counts those of the lost that failed nearly everywhere. */
  readonly pool: { readonly tried: number; readonly lost: number; readonly down: number } | null;
  readonly layers: readonly LayerJudgment[];
  readonly findings: readonly RuleMatch[];
  /** Empty in an imported row. */
  readonly rule_set: string;
  readonly is_current_rule_set: boolean;
  readonly fingerprints_snapshot: string;
  /** What the row said before, if that differs, the latest first. */
  readonly earlier: readonly EarlierVerdict[];
  /** The verdict of all measurements of this target from the same network in the same hour. */
  readonly cell: CellVerdict;
}

/** Why a measurement got its verdict. It holds neither a probe's id nor its session. */
export interface Explanation extends MeasurementFacts, Evidence {
  /** One for a website, one for each part of an app, or none. */
  readonly judgments: readonly Judgment[];
  /** Why it has no judgment, or what a middlebox test found. With a judgment, it says only if observations were dropped. */
  readonly remark: string;
  /** Null except for the two middlebox tests. */
  readonly tampering: Tampering | null;
  /** What stood in for a control that is missing, in sentences. */
  readonly control_remark: string;
}

function firedRules(layer: Layer, ids: readonly string[], hasControl: boolean): FiredRule[] {
  const known = listRules().filter((rule) => rule.layer === layer && ids.includes(rule.id));
  const retired = ids.filter((id) => !known.some((rule) => rule.id === id)).map((id) => ({ id, description: '' }));
  return [...known.map((rule) => ({ id: rule.id, description: describeRule(rule, hasControl) })), ...retired];
}

/** How many names got a DNS answer that a rule considers forged. */
function countMisled(findings: readonly RuleMatch[]): number {
  const accusing = listRules().filter((rule) => rule.layer === 'dns' && rule.class === 'blocked');
  const misled = findings.filter(
    ({ layer, address, rules }) => layer === 'dns' && address !== '' && accusing.some(({ id }) => id === rules[0]?.id),
  );
  return new Set(misled.map(({ hostname }) => hostname)).size;
}

/** The verdict of a row's target on its network in its hour, over all resolvers. */
async function readCellVerdict(db: Database, row: AnalysisWebMeasurementRow): Promise<CellVerdict> {
  const { target, probe_cc, probe_asn } = row;
  const from = startOfHour(fromIso(row.measurement_start_time));
  const statement = sql('analysis/cell', { is_counted: isCountedSql() });
  return cellVerdict(await db.query<Tally>(statement, { target, probe_cc, probe_asn, from, to: from + HOUR }));
}

async function judgmentOf(
  db: Database,
  row: AnalysisWebMeasurementRow,
  { history, endpoints, control, hour_control }: MeasurementRows,
): Promise<Judgment> {
  const { target, mechanism, failed_hostname, rule_set, fingerprints_snapshot } = row;
  // These columns are text to ClickHouse, and filled from the registry.
  const verdict = row.verdict as Verdict;
  // Once its observations are dropped, it is not known that there was no control.
  const hasControl = (name: string): boolean =>
    endpoints.length === 0 || control.length > 0 || hour_control.some(({ hostname }) => hostname === name);
  const findings = (row.findings as StoredRuleMatch[])
    .map(({ rules, ...match }) => ({
      ...match,
      rules: firedRules(match.layer, rules.length > 0 ? rules : ['none'], hasControl(match.hostname)),
    }))
    .sort((a, b) => a.depth - b.depth);
  const isControlled = findings.some(({ hostname }) => hasControl(hostname));
  const layers = LAYERS.map((layer) => ({
    layer,
    class: row[`${layer}_class`],
    blocked: row[`${layer}_blocked`],
    down: row[`${layer}_down`],
    ok: row[`${layer}_ok`],
    rule: firedRules(layer, [row[`top_${layer}_rule_id`]], isControlled)[0] ?? { id: '', description: '' },
    failure: row[`top_${layer}_failure`],
    mechanism: row[`${layer}_mechanism`],
  }));
  return {
    target,
    verdict,
    ooni_outcome: OONI_OUTCOMES[verdict],
    mechanism,
    failed_hostname,
    reason: reasonOf(row, layers, countMisled(findings)),
    pool: row.pool_tried > 0 ? { tried: row.pool_tried, lost: row.pool_lost, down: row.pool_down } : null,
    layers,
    findings,
    rule_set,
    is_current_rule_set: rule_set === RULE_SET_ID,
    fingerprints_snapshot,
    cell: await readCellVerdict(db, row),
    earlier: history.filter((old) => old.target === target && EARLIER.some((column) => old[column] !== row[column])),
  };
}

/** For a measurement that has no observations: how to load them again, if retention dropped them. */
async function remarkOnDropped(db: Database, place: Params): Promise<string | undefined> {
  const [found] = await db.query<{ arrival: Seconds }>(sql('queries/dropped_arrival'), place);
  if (!found) return undefined;
  // The hours on both sides hold the rest of the controls that it was judged by.
  const [from, to] = [-HOUR, 2 * HOUR].map((offset) => toIso(startOfHour(found.arrival) + offset).slice(0, 13));
  return `Its observations are older than retention.observations_days, and were dropped. To load them again, run \`oonipipe backfill --from ${from} --to ${to} --reingest\`, or \`oonipipe run\` with the same flags.`;
}

/** Explains the measurement that has, or once had, this uid. */
export async function explainMeasurement(db: Database, uid: string): Promise<Explanation | undefined> {
  const [place] = await db.query<{ measurement_id: string; second: number }>(
    `SELECT measurement_id, toUInt32(measurement_start_time) AS second
     FROM (${sql('queries/uid_owners', { uids: '[{uid:String}]' })})`,
    { uid },
  );
  if (!place) return undefined;
  const rows = await readRows(db, place);
  const { facts, is_supported, middlebox, judged, history, ...seen } = rows;
  if (!facts) return undefined;
  const tampering = middlebox ? tamperingOf(middlebox) : null;
  const dropped = seen.endpoints.length === 0 && !middlebox ? await remarkOnDropped(db, place) : undefined;
  const remark = dropped ?? (judged.length > 0 ? '' : remarkOn(facts.test_name, { is_supported, ...seen }, tampering));
  const { is_counted } = await queryOne<{ is_counted: number }>(
    db,
    `SELECT ${isCountedSql()} AS is_counted FROM (SELECT {measurement_id:String} AS measurement_id)`,
    { ...place, from: place.second, to: place.second + 1 },
  );
  return {
    ...facts,
    judgments: await Promise.all(judged.map((row) => judgmentOf(db, row, rows))),
    remark: is_counted ? remark : `It is set aside as bad data, and counts in no figure. ${remark}`.trim(),
    control_remark: controlSentence(rows),
    tampering,
    ...seen,
  };
}
