import { DETECTION, type Thresholds } from '../../../rules/detection.js';
import { CENSORSHIP_KINDS, type EventKind, kindOfEvent } from '../../../rules/event-kinds.js';
import type { Failure } from '../../../rules/symptoms.js';
import { HOUR, type Seconds } from '../../platform/time.js';

/** One hypothesis that was weighed, with its evidence less its cost. */
export interface ScopeScore {
  readonly kind: string;
  readonly scope: string;
  readonly score: number;
}

/** One target on one network, from its onset to its end: a row of `event_detector_blocks`. */
export interface BlockRecord {
  readonly probe_cc: string;
  readonly block_id: string;
  readonly event_id: string;
  readonly event_started_at: Seconds;
  readonly kind: EventKind;
  readonly target: string;
  readonly input: string;
  readonly probe_asn: number;
  readonly failure: Failure | 'silent';
  readonly symptom: string;
  layers: string[];
  resolvers: number[];
  readonly software_version: string;
  cause: string;
  readonly has_onset: boolean;
  readonly is_new: boolean;
  is_national: boolean;
  starts: Seconds[];
  ends: Seconds[];
  readonly detected_at: Seconds;
  last_detected_at: Seconds;
  end_detected_at: Seconds | null;
  evidence: number;
  scopes: ScopeScore[];
  n_expected: number;
  n_seen: number;
  is_withdrawn: boolean;
}

/** What is needed to see a block end. It changes with every vote, so it is in the checkpoint and not in the row. */
export interface Progress {
  /** The votes during the block. */
  failed: number;
  good: number;
  /** The rate of its symptom before it. */
  baseline: number;
  last_failed: Seconds;
  last_failed_established: Seconds;
  /** A CUSUM of the evidence that it has ended, and the first time and the number of the good votes since it left zero. */
  fall: number;
  fall_start: Seconds;
  fall_votes: number;
  /** The good votes from other networks since the target last failed. Null if it works there while it fails here. */
  good_elsewhere: number | null;
}

export interface Block extends BlockRecord {
  progress: Progress;
}

/** What a later block needs to know of an event to join it. */
export interface EventState {
  readonly event_id: string;
  readonly kind: EventKind;
  /** The address or provider that is blocked, if its sites are collateral. */
  cause: string;
  readonly is_new: boolean;
  /** That of its first block. */
  family?: string;
  readonly started_at: Seconds;
  /** The onset of its latest return or, if it is standing, of its latest site. */
  renewed_at: Seconds;
  last_failed: Seconds;
  /** The latest end of one of its blocks. */
  last_ended?: Seconds;
  /** Each network with its symptom. */
  methods: [probe_asn: number, symptom: string][];
  n_blocks: number;
}

/** A declared start or end of a block. */
export interface Changepoint {
  readonly block: Block;
  readonly direction: 1 | -1;
  readonly changed_at: Seconds;
  readonly declared_at: Seconds;
  readonly evidence: number;
  readonly threshold: number;
}

/** What the model has decided since midnight, and by which thresholds. */
export interface Decisions {
  readonly thresholds: Thresholds;
  readonly changed: Set<Block>;
  readonly changepoints: Changepoint[];
}

export function isOpen({ is_withdrawn, starts, ends }: BlockRecord): boolean {
  return !is_withdrawn && ends.length < starts.length;
}

export function isCensorship({ kind }: { readonly kind: string }): boolean {
  return CENSORSHIP_KINDS.includes(kind);
}

/** A settled block is no longer weighed against its rivals. It has become the baseline of its scope. */
export function isSettled(block: Block, now: Seconds): boolean {
  return !kindOfEvent(block.kind).isProvisional && now - block.last_detected_at > DETECTION.block.reviewHours * HOUR;
}

/**
 * Whether a block speaks of a series on its target and network. One of a single page, or in DNS, leaves others alone.
 * `sql/queries/block_reaches.sql` counts a block's own votes by the same two columns.
 */
export function reaches(
  { input, resolvers }: Pick<BlockRecord, 'input' | 'resolvers'>,
  series: { readonly input: string; readonly resolver_asn: number },
): boolean {
  return (
    (input === '' || input === series.input) && (resolvers.length === 0 || resolvers.includes(series.resolver_asn))
  );
}

/** The share of the votes that fail during a block. A young one is taken to be total until good votes say otherwise. */
export function shareOf({ progress: { failed, good } }: Block): number {
  const [total] = DETECTION.block.shares;
  const weight = DETECTION.baseline.priorVotes / 2;
  return Math.min(total, (failed + weight * total) / (failed + good + weight));
}

export function isTotal(block: Block): boolean {
  return shareOf(block) > 1 - 1 / DETECTION.baseline.priorVotes;
}

export function newProgress(failed: number, last_failed: Seconds): Progress {
  const unended = { fall: 0, fall_start: 0, fall_votes: 0, good_elsewhere: 0, last_failed_established: 0 };
  return { failed, good: 0, baseline: DETECTION.baseline.unknownRate, last_failed, ...unended };
}

type Identity = 'probe_cc' | 'probe_asn' | 'block_id' | 'event_id' | 'event_started_at' | 'kind' | 'failure';

/** A block that is declared now, before `openBlock` gives it an interval. */
export function newBlock(own: Pick<Block, Identity> & Partial<Block>, now: Seconds): Block {
  const unnamed = { target: '', input: '', symptom: '', layers: [], resolvers: [], software_version: '', cause: '' };
  const flags = { has_onset: true, is_new: false, is_national: false, is_withdrawn: false };
  const times = { starts: [], ends: [], detected_at: now, last_detected_at: now, end_detected_at: null };
  const unweighed = { evidence: 0, scopes: [], n_expected: 0, n_seen: 0, progress: newProgress(0, 0) };
  return { ...unnamed, ...flags, ...times, ...unweighed, ...own };
}
