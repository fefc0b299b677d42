import type { Thresholds } from '../../../rules/detection.js';
import { entryOf, groupBy } from '../../platform/collections.js';
import { HOUR, type Seconds, startOfDay, startOfHour } from '../../platform/time.js';
import { beginDay } from './baseline.js';
import { type Block, type BlockRecord, type Changepoint, type Decisions, isCensorship } from './block.js';
import { casesOf } from './cases.js';
import type { Country, Series, Site } from './country.js';
import { endBlocksOf } from './ends.js';
import { isPartOfList } from './events.js';
import { takeVote, waitingIn } from './intake.js';
import { candidateOf, fullCost, hasPaid, judge, type Verdict } from './judge.js';
import { applyVerdict } from './onsets.js';
import { type Question, questionsOf } from './rivals/abroad.js';
import { FEWER_SITES } from './rivals/local.js';
import type { Abroad } from './rivals/rival.js';
import { type Failed, scopesOf } from './scopes.js';
import { findShutdowns, type Presence } from './shutdowns.js';
import type { VoteRow } from './vote.js';
import { type Weighing, weighingsOf } from './weighings.js';

/** The model asks for the votes of other countries on some targets, each from a time on, and is given them. */
export type Asking<Result> = Generator<readonly Question[], Result, Abroad>;

export interface Day {
  readonly day: Seconds;
  /** In order of time. */
  readonly votes: readonly VoteRow[];
  /** Who sent measurements, for shutdowns. Default: not known. */
  readonly presence?: Presence;
  readonly thresholds: Thresholds;
}

export interface DayResult {
  /** The blocks that are new or differ at the end of the day. */
  readonly blocks: readonly BlockRecord[];
  readonly changepoints: readonly Changepoint[];
  readonly weighings: readonly Weighing[];
}

/** Where scopes share failures, an onset goes before a standing block, that before what is no block, and chance last. */
function precedence(a: Verdict, b: Verdict): number {
  const rank = ({ kind, found }: Verdict): number =>
    isCensorship({ kind }) ? (kind === 'blocking' ? 4 : 2) + (found.scope.cause ? 1 : 0) : kind === 'chance' ? -1 : 0;
  const size = ({ found }: Verdict): number => found.evidence - (found.scope.input ? 2 : 0);
  return rank(b) - rank(a) || size(b) - size(a);
}

/** Takes an hour's votes, ends the blocks that they end, and rules on the failures that nothing explains yet. */
function* detectHour(
  country: Country,
  decisions: Decisions,
  votes: readonly VoteRow[],
  now: Seconds,
  waited: Failed,
): Asking<Weighing[]> {
  const failed: Failed = new Map();
  const blocked = new Set<Site>();
  for (const vote of votes) {
    const place = takeVote(country, vote, now);
    if (place) entryOf(failed, place, () => []).push(vote);
    const site = country.sites.get(vote.target);
    if (site?.blocks.length) blocked.add(site);
  }
  for (const site of blocked) endBlocksOf(country, decisions, site, now);
  const [{ probe_cc }, { thresholds }] = [country, decisions];
  const candidates = [
    ...scopesOf(country, failed).flatMap((scope) => casesOf(scope, now)),
    ...scopesOf(country, waited).flatMap((scope) => casesOf(scope, now, { hasWaited: true })),
  ]
    .filter((found) => !isPartOfList(country, found))
    .map((found) => candidateOf(country, found, fullCost(country, thresholds, startOfDay(now - 1))));
  const questions = candidates.filter(hasPaid).flatMap(({ found }) => questionsOf(found, now));
  const abroad: Abroad = questions.length > 0 ? yield questions : new Map();
  const hour = { now, probe_cc, thresholds, abroad, abroadCounts: new Map(), losses: new Map() };
  const verdicts = candidates
    .map((candidate) => judge(candidate, hour))
    .filter(({ scopes }) => scopes[0]?.scope !== FEWER_SITES)
    .sort(precedence);
  const taken = new Set<Series>();
  for (const { kind, ...verdict } of verdicts)
    if (kind !== 'chance') applyVerdict({ country, decisions, verdict: { ...verdict, kind }, now }, taken);
  return weighingsOf(verdicts, new Map([...failed, ...waited]), now - HOUR);
}

function recordOf({ progress, ...record }: Block): BlockRecord {
  return { ...record, n_expected: Math.round(record.n_expected) };
}

/**
 * The model. It takes a country from one midnight to the next, an hour at a time, and each hour sees only the votes up
 * to its end. It reads nothing and changes only `country`, so its result is a function of a checkpoint and votes.
 */
export function* detectDay(country: Country, { day, votes, presence, thresholds }: Day): Asking<DayResult> {
  const decisions: Decisions = { thresholds, changed: new Set(), changepoints: [] };
  const weighings: Weighing[][] = [];
  const waiting: Failed = votes.length > 0 ? waitingIn(country, day) : new Map();
  if (votes.length > 0) beginDay(country, day, votes.length);
  for (const [hour, own] of groupBy(votes, ({ time }) => startOfHour(time)))
    weighings.push(
      yield* detectHour(country, decisions, own, hour + HOUR, weighings.length === 0 ? waiting : new Map()),
    );
  if (presence) findShutdowns(country, decisions, presence, day);
  // What was declared and taken back within the day leaves no trace.
  const blocks = [...decisions.changed].filter(({ is_withdrawn, detected_at }) => !is_withdrawn || detected_at <= day);
  return {
    blocks: [...new Map(blocks.map((block) => [block.block_id, recordOf(block)])).values()],
    changepoints: decisions.changepoints.filter(({ block }) => isCensorship(block) && !block.is_withdrawn),
    weighings: weighings.flat(),
  };
}
