interface VoteDetail {
  /** SQL over one row of the view `measurement_votes`, and the aliases of `sql/detection/build_votes.sql`. */
  readonly value: string;
  /** SQL over `votes`, whose result the model gets as the field of this name in `VoteRow`. Default: it is not passed on. */
  readonly read?: string;
}

/** A 32-bit hash. Read it with `toInt32`, so that V8 keeps it as a small integer. */
const hashOf = (columns: string): string => `toUInt32(cityHash64(${columns}) % 4294967296)`;

/**
 * The columns of `votes` that are copied from the first measurement that agrees with the vote. A change here makes the
 * votes of every hour stale.
 */
export const VOTE_DETAILS = {
  second: { value: 'toUInt16(time % 3600)' },
  layer: { value: 'layer', read: 'layer' },
  mechanism: { value: "multiIf(is_slow, 'throttle', is_dead_end, 'dns.injection.dead_end', toString(mechanism))" },
  resolver_asn: { value: 'resolver_asn', read: 'resolver_asn' },
  address: { value: 'address', read: 'address' },
  address_asn: { value: 'address_asn', read: 'address_asn' },
  // A row that names no fingerprint may have been matched by a new one.
  fingerprinted_at: { value: "if(endsWith(mechanism, 'blockpage'), if(is_named, added, time), 0)" },
  observer_kind: { value: 'observer_kind' },
  software_version: { value: 'toString(software_version)', read: 'software_version' },
  device: { value: hashOf('probe_asn, software_name, software_version, network_type') },
  rules_id: { value: hashOf('rule_set, analysis_rules_version'), read: 'toInt32(rules_id)' },
  fingerprints_id: { value: hashOf('fingerprints_snapshot'), read: 'toInt32(fingerprints_id)' },
  witness: { value: 'measurement_uid' },
} satisfies Record<string, VoteDetail>;

type Details = typeof VOTE_DETAILS;

/** The names of the details that the model gets. */
export type ReadDetail = {
  [Name in keyof Details]: Details[Name] extends { read: string } ? Name : never;
}[keyof Details];

const entries = Object.entries<VoteDetail>(VOTE_DETAILS);

// `ReadDetail` is the same filter, on the types.
export const READ_DETAILS = entries.flatMap(([name, { read }]) => (read ? (name as ReadDetail) : []));

/** The lists of columns for `build_votes.sql` and `read_votes.sql`. */
export const DETAIL_FRAGMENTS = {
  detail_names: entries.map(([name]) => name).join(', '),
  detail_values: entries.map(([, { value }]) => value).join(', '),
  detail_reads: entries.flatMap(([, { read }]) => read ?? []).join(', '),
};
