import { sumBy } from 'es-toolkit';
import { DETECTION, type Thresholds } from '../../../rules/detection.js';
import type { EventKind } from '../../../rules/event-kinds.js';
import { DAY, type Seconds } from '../../platform/time.js';
import type { ScopeScore } from './block.js';
import type { Case } from './cases.js';
import type { Country } from './country.js';
import { tieOf } from './events.js';
import { oneRelease, world } from './rivals/abroad.js';
import { helperFails, newRules, outsideResolver, fewerSites, thinPast } from './rivals/local.js';
import { networkLoss } from './rivals/loss.js';
import type { Context, Rival } from './rivals/rival.js';
import { fewSources } from './rivals/sources.js';
import { weather } from './rivals/weather.js';

const { relatedCost, discount } = DETECTION.block;

/** Every explanation that a block must beat. A new kind of event is a new entry here. */
const RIVALS: readonly Rival[] = [
  fewSources,
  weather,
  thinPast,
  networkLoss,
  world,
  helperFails,
  oneRelease,
  outsideResolver,
  newRules,
  fewerSites,
];

const chance: Rival = ({ evidence }) => ({ kind: 'chance', scope: 'baseline', lead: evidence });

/** A case with what it must pay against the baseline. */
export interface Candidate extends Pick<Context, 'cost' | 'isRelated'> {
  readonly found: Case;
}

/** What best explains a case's failures. */
export interface Verdict extends Candidate {
  readonly kind: EventKind | 'chance';
  /** The score of the block less that of its best rival. */
  readonly margin: number;
  /** The block and its rivals, the best first. */
  readonly scopes: readonly ScopeScore[];
}

/** What a new block costs in a country. It comes from the days before, so it stays the same all day. */
export function fullCost({ days }: Country, thresholds: Thresholds, day: Seconds): number {
  const past = days.filter(([each]) => each < day);
  const monthly = (sumBy(past, ([, votes]) => votes) / (day - (past[0]?.[0] ?? 0))) * DETECTION.events.beforeDays * DAY;
  return Math.max(thresholds.block_cost, Math.log(monthly) + thresholds.cost_over_votes);
}

export function candidateOf(country: Country, found: Case, full: number): Candidate {
  const tie = tieOf(country, found);
  const discounts = [tie === 'method', found.kind === 'standing'].filter(Boolean).length;
  const cost = Math.max(relatedCost - discount, (tie === 'service' ? relatedCost : full) - discounts * discount);
  return { found, cost, isRelated: tie !== undefined };
}

export const hasPaid = ({ found, cost }: Candidate): boolean => found.evidence >= cost;

/** Scores a candidate's rivals. The winner gives the kind. One that has not paid its cost needs none but chance. */
export function judge(candidate: Candidate, hour: Omit<Context, 'cost' | 'isRelated'>): Verdict {
  const { found, cost } = candidate;
  const context = { ...hour, ...candidate };
  const rivals = (hasPaid(candidate) ? RIVALS : [chance])
    .flatMap((rival) => rival(found, context) ?? [])
    .sort((a, b) => a.lead - b.lead);
  const margin = Math.min(found.evidence, rivals[0]?.lead ?? Infinity) - cost;
  const own = found.scope.failure === 'refused' ? 'server_refusal' : found.kind;
  const kind = margin >= 0 ? own : (rivals[0]?.kind ?? own);
  const scopes = [{ kind: own, scope: found.scope.name, lead: cost }, ...rivals]
    .map(({ lead, ...scope }) => ({ ...scope, score: Math.round((found.evidence - lead) * 100) / 100 }))
    .sort((a, b) => b.score - a.score);
  return { ...candidate, kind, margin, scopes };
}
