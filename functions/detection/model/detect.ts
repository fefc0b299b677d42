import { entryOf, groupBy } from '../../platform/collections.js';
import { HOUR, type Seconds, startOfHour } from '../../platform/time.js';
import { beginDay } from './baseline.js';
import { type Block, type BlockRecord, type Changepoint, type Decisions, isCensorship } from './block.js';
import { casesOf } from './cases.js';
import type { Country, Place, Series, Site } from './country.js';
import { endBlocksOf } from './ends.js';
import { takeVote } from './intake.js';
import { type Candidate, candidateOf, judge, type Verdict } from './judge.js';
import { applyVerdict } from './onsets.js';
import { type Abroad, questionsOf } from './rivals/abroad.js';
import { FEWER_SITES } from './rivals/local.js';
import { scopesOf } from './scopes.js';
import { findShutdowns, type Presence } from './shutdowns.js';
import type { Vote, VoteRow } from './vote.js';

/** The model asks for the votes of other countries on some targets, each from a time on, and is given them. */
export type Asking<Result> = Generator<ReadonlyMap<string, Seconds>, Result, Abroad>;

export interface Day {
  readonly day: Seconds;
  /** In order of time. */
  readonly votes: readonly VoteRow[];
  /** Who sent measurements, for shutdowns. Default: not known. */
  readonly presence?: Presence;
}

export interface DayResult {
  /** The blocks that are new or differ at the end of the day. */
  readonly blocks: readonly BlockRecord[];
  readonly changepoints: readonly Changepoint[];
}

/** Where scopes share failures, an onset goes before a standing block, and that before what is no block. */
function precedence(a: Verdict, b: Verdict): number {
  const rank = ({ kind, found }: Verdict): number =>
    isCensorship({ kind }) ? (kind === 'blocking' ? 4 : 2) + (found.scope.cause ? 1 : 0) : 0;
  const size = ({ found }: Verdict): number => found.evidence - (found.scope.input ? 2 : 0);
  return rank(b) - rank(a) || size(b) - size(a);
}

function* judgeAll(candidates: readonly Candidate[], probe_cc: string, now: Seconds): Asking<Verdict[]> {
  const questions = new Map<string, Seconds>();
  for (const [target, from] of candidates.flatMap(({ found }) => questionsOf(found, now)))
    questions.set(target, Math.min(from, questions.get(target) ?? from));
  const abroad: Abroad = questions.size > 0 ? yield questions : new Map();
  const hour = { now, probe_cc, abroad, abroadCounts: new Map(), losses: new Map() };
  return candidates.map((candidate) => judge(candidate, hour));
}

function* detectHour(country: Country, decisions: Decisions, votes: readonly VoteRow[], now: Seconds): Asking<void> {
  const failed = new Map<Place, { vote: Vote; input: string }[]>();
  const blocked = new Set<Site>();
  for (const vote of votes) {
    const place = takeVote(country, vote, now);
    if (place) entryOf(failed, place, () => []).push({ vote, input: vote.input });
    const site = country.sites.get(vote.target);
    if (site?.blocks.length) blocked.add(site);
  }
  for (const site of blocked) endBlocksOf(country, decisions, site, now);
  const candidates = scopesOf(country, failed)
    .flatMap((scope) => casesOf(scope, now))
    .flatMap((found) => candidateOf(country, found, now) ?? []);
  const verdicts = yield* judgeAll(candidates, country.probe_cc, now);
  const taken = new Set<Series>();
  for (const verdict of verdicts.sort(precedence))
    if (verdict.scopes[0]?.scope !== FEWER_SITES) applyVerdict({ country, decisions, verdict, now }, taken);
}

function recordOf({ progress, ...record }: Block): BlockRecord {
  return { ...record, n_expected: Math.round(record.n_expected) };
}

/**
 * The model. It takes a country from one midnight to the next, an hour at a time, and each hour sees only the votes up
 * to its end. It reads nothing and changes only `country`, so its result is a function of a checkpoint and votes.
 */
export function* detectDay(country: Country, { day, votes, presence }: Day): Asking<DayResult> {
  const decisions: Decisions = { changed: new Set(), changepoints: [] };
  if (votes.length > 0) beginDay(country, day, votes.length);
  for (const [hour, own] of groupBy(votes, ({ time }) => startOfHour(time)))
    yield* detectHour(country, decisions, own, hour + HOUR);
  if (presence) findShutdowns(country, decisions, presence, day);
  // What was declared and taken back within the day leaves no trace.
  const blocks = [...decisions.changed].filter(({ is_withdrawn, detected_at }) => !is_withdrawn || detected_at <= day);
  return {
    blocks: [...new Map(blocks.map((block) => [block.block_id, recordOf(block)])).values()],
    changepoints: decisions.changepoints.filter(({ block }) => isCensorship(block) && !block.is_withdrawn),
  };
}
