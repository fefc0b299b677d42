/** `blocking` and `shutdown` page, and `standing` does when it ends. The others are explained by something else. */
export const EVENT_KINDS = [
  'blocking',
  'shutdown',
  'standing',
  'site_down',
  'server_refusal',
  'probe_defect',
  'network_fault',
  'rule_change',
] as const;

/** The kinds that nothing but censorship explains. */
export const CENSORSHIP_KINDS: readonly string[] = ['blocking', 'shutdown', 'standing'];

export const EVENT_STATUSES = ['ongoing', 'ended', 'retracted'] as const;
