export interface KindOfEvent {
  /** Which of its changes page. What pages at all is censorship. */
  readonly pages: 'onset and end' | 'end' | 'never';
  /** For censorship: how a timeline draws and names it. */
  readonly bar?: { readonly color: string; readonly label: string };
  /** For what is no censorship: its name in a headline, and why it is thought to be something else. */
  readonly title?: string;
  readonly cause?: string;
  /** Detection goes on weighing it for as long as it lasts, since further votes may show a block. */
  readonly isProvisional?: true;
}

/** Every kind of event. Lists, filters, sentences, charts and alerts all read this table. */
export const KINDS = {
  blocking: { pages: 'onset and end', bar: { color: '#b3261e', label: 'Blocked' } },
  shutdown: { pages: 'onset and end', bar: { color: '#30343b', label: 'Possible shutdown' } },
  standing: { pages: 'end', bar: { color: '#e39a6d', label: 'Blocked since before it was measured' } },
  suspected: {
    pages: 'never',
    title: 'Suspected block',
    cause:
      'The evidence cannot tell a block from a broken probe or a bad spell yet, so this is no finding of censorship',
    isProvisional: true,
  },
  site_down: {
    pages: 'never',
    title: 'Outage',
    cause: 'Other countries saw the same, so the fault is probably at the site',
  },
  server_refusal: { pages: 'never', title: 'Refusal', cause: 'The server itself turned these visitors away' },
  probe_defect: {
    pages: 'never',
    title: 'Probe defect',
    cause: 'Only one release of the probe saw it, so that is probably at fault',
  },
  network_fault: {
    pages: 'never',
    title: 'Network fault',
    cause: 'Other sites failed as often there, so it was not singled out',
    isProvisional: true,
  },
  resolver_fault: {
    pages: 'never',
    title: 'Outside resolver',
    cause: "Only the users of one outside DNS resolver saw it, while the network's own resolver worked",
    isProvisional: true,
  },
  rule_change: {
    pages: 'never',
    title: 'Change of rules',
    cause: 'It appeared with new rules or fingerprints, so it may be older; a rescore of earlier hours will tell',
  },
} as const satisfies Record<string, KindOfEvent>;

export type EventKind = keyof typeof KINDS;

export const EVENT_KINDS = Object.keys(KINDS) as [EventKind, ...EventKind[]];

/** A kind that a later release stored pages nobody here. */
export function kindOfEvent(kind: string): KindOfEvent {
  return Object.hasOwn(KINDS, kind) ? KINDS[kind as EventKind] : { pages: 'never', title: kind };
}

/** The kinds that nothing but censorship explains. */
export const CENSORSHIP_KINDS: readonly string[] = EVENT_KINDS.filter((kind) => KINDS[kind].pages !== 'never');

/** The kinds whose onset is announced. */
export const PAGING_KINDS: readonly string[] = EVENT_KINDS.filter((kind) => KINDS[kind].pages === 'onset and end');

/** The kinds that say or suggest censorship, and so await a reviewer. */
export const ACCUSING_KINDS: readonly string[] = [...CENSORSHIP_KINDS, 'suspected'];

/** Too doubtful to show to a reader who has not asked for them by kind. */
const UNLISTED_KINDS: readonly string[] = ['suspected'];

/** What every list, feed and page shows when no kind is asked for. */
export const DEFAULT_KINDS: readonly string[] = EVENT_KINDS.filter((kind) => !UNLISTED_KINDS.includes(kind));

export const EVENT_STATUSES = ['ongoing', 'ended', 'retracted'] as const;
export const BLOCK_STATUSES = ['ongoing', 'unmeasured', 'ended'] as const;

/** Whether an event is known to be going on: not ended, measured lately, and not marked false. */
export function isGoingOn(event: {
  readonly status: string;
  readonly is_unmeasured: boolean;
  readonly mark: string;
}): boolean {
  return event.status === 'ongoing' && !event.is_unmeasured && event.mark !== 'false';
}
