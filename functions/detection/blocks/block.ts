import type { EventKind } from '../../../rules/event-kinds.js';
import { greatest, groupBy } from '../../platform/collections.js';
import type { EventDetectorBlocksRow } from '../../platform/rows/blocks.js';
import type { Seconds } from '../../platform/time.js';
import type { Failure, Vote } from '../votes/vote.js';

type Stored = Omit<EventDetectorBlocksRow<Seconds>, 'day' | 'is_shutdown' | 'row_version' | 'is_deleted'>;

/** One target on one network, from its onset to its end, as tier 4 knows it. Tier 5 adds its counts and witnesses. */
export interface Block<How extends string = Failure> extends Stored {
  kind: EventKind;
  failure: How;
}

export function isOpen(block: Stored): boolean {
  return !block.is_withdrawn && block.ends.length < block.starts.length;
}

/** The start of its latest interval. */
export function latestStart({ starts }: Stored): Seconds {
  return starts.at(-1) ?? 0;
}

export function latestEnd(block: Stored): Seconds {
  return isOpen(block) ? Infinity : (block.ends.at(-1) ?? 0);
}

/** Whether a vote on its target and network speaks of it. A block of one page, one release or in DNS leaves others alone. */
export function reaches({ input, resolvers, failure, symptom, software_version }: Block, vote: Vote): boolean {
  // A failure of its kind over several pages is taken to be that page's.
  const isOfPage =
    input === '' || input === vote.input || (vote.input === '' && vote.vote === failure && vote.symptom === symptom);
  const isOfRelease = software_version === '' || software_version === vote.software_version;
  return isOfPage && isOfRelease && (resolvers.length === 0 || resolvers.includes(vote.resolver_asn));
}

/** A defect of the probe is of the release that failed most, and any other kind is of all. */
export function releaseOf(kind: EventKind, failures: readonly Vote[]): string {
  const releases = groupBy(kind === 'probe_defect' ? failures : [], ({ software_version }) => software_version);
  return greatest(releases, ([, { length }]) => length)?.[0] ?? '';
}

export function lastsAt({ starts, ends }: Stored, time: Seconds): boolean {
  return starts.some((start, index) => time >= start && time < (ends[index] ?? Infinity));
}

/** What a new block has unless it is given more. */
export const BLANK = {
  target: '',
  input: '',
  service: '',
  symptom: '',
  layers: [],
  resolvers: [],
  software_version: '',
  address: '',
  has_onset: true,
  is_national: false,
  end_detected_at: null,
  n_expected: 0,
  n_seen: 0,
  is_withdrawn: false,
} satisfies Partial<Stored>;
