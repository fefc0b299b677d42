export interface KindOfEvent {
  /** Which of its changes are announced. Only censorship is announced at all. */
  readonly alerts: 'onset and end' | 'end' | 'never';
  /** Its one name, in tags, filters, legends and headlines. */
  readonly label: string;
  /** For censorship: its colour in a timeline. */
  readonly color?: string;
  /** For any other kind: a sentence that says so, and why. */
  readonly cause?: string;
  /** Detection keeps reassessing it for as long as it lasts, since further votes may show a block. */
  readonly isProvisional?: true;
}

const NO_CENSORSHIP = 'This is not censorship, as far as the data shows';

/** Every kind of event. Lists, filters, sentences, charts and alerts all read this table. */
export const KINDS = {
  blocking: { alerts: 'onset and end', label: 'Block', color: '#b3261e' },
  shutdown: { alerts: 'onset and end', label: 'Measurements stopped', color: '#30343b' },
  standing: { alerts: 'end', label: 'Block with no known start', color: '#e39a6d' },
  suspected: {
    alerts: 'never',
    label: 'Suspected block',
    cause:
      'This is not a finding of censorship: the evidence cannot yet tell a block from a broken probe or a bad spell',
    isProvisional: true,
  },
  site_down: {
    alerts: 'never',
    label: 'Site down',
    cause: `${NO_CENSORSHIP}: it failed from elsewhere too, so the fault is probably at the site`,
  },
  server_refusal: {
    alerts: 'never',
    label: 'Server refusal',
    cause: 'This is not censorship by the network: the server itself turned these visitors away',
  },
  probe_defect: {
    alerts: 'never',
    label: 'Probe defect',
    cause: `${NO_CENSORSHIP}: the failures keep to one release of the probe, so that is probably at fault`,
  },
  network_fault: {
    alerts: 'never',
    label: 'Network fault',
    cause: `${NO_CENSORSHIP}: other sites failed there too, so nothing was singled out`,
    isProvisional: true,
  },
  resolver_fault: {
    alerts: 'never',
    label: 'Outside resolver',
    cause: `${NO_CENSORSHIP}: the failures keep to the users of one outside DNS resolver`,
    isProvisional: true,
  },
  rule_change: {
    alerts: 'never',
    label: 'Change of rules',
    cause:
      'This is not a finding of new censorship: it appeared with new rules or fingerprints, and a rescore of earlier hours will tell how old it is',
  },
} as const satisfies Record<string, KindOfEvent>;

export type EventKind = keyof typeof KINDS;

export const EVENT_KINDS = Object.keys(KINDS) as [EventKind, ...EventKind[]];

/** An unknown kind, stored by a newer release, raises no alert. */
export function kindOfEvent(kind: string): KindOfEvent {
  return Object.hasOwn(KINDS, kind)
    ? KINDS[kind as EventKind]
    : { alerts: 'never', label: kind, cause: 'This release does not know its kind' };
}

/** The kinds that nothing but censorship explains. */
export const CENSORSHIP_KINDS: readonly string[] = EVENT_KINDS.filter((kind) => KINDS[kind].alerts !== 'never');

/** The kinds whose onset is announced. */
export const ALERTING_KINDS: readonly string[] = EVENT_KINDS.filter((kind) => KINDS[kind].alerts === 'onset and end');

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
