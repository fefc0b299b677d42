const MIB = 1024 * 1024;

/** Each limit is far above any real input. docs/observations.md lists them. */
export const LIMITS = {
  /** One line, post or JSON document. */
  entryBytes: 64 * MIB,
  /** One YAML document, which takes far more memory to parse than JSON. */
  yamlBytes: 8 * MIB,
  yamlValues: 200_000,
  /** The values in one measurement. Memory follows their number more than their size. */
  values: 1_000_000,
  nesting: 64,
  /** The DNS answers, connects, handshakes and requests of one measurement. */
  operations: 5000,
  /** The characters in all rows of one measurement. Shared columns count once for each row. */
  rowCharacters: 8_000_000,
  /** An object may expand to this many bytes, or by `expansionRatio` if that is more. */
  expansionBytes: 256 * MIB,
  expansionRatio: 500,
  /** Rejected entries in a row, after which an object is given up as damaged. */
  rejectionsInRow: 100_000,
  /** Further rejections of an object are counted but not listed. */
  listedRejections: 10_000,
  /** Longer text is cut when stored. */
  storedCharacters: 8192,
  /** So are longer lists. */
  storedItems: 2000,
  /** The tags of a query, connect, handshake or request. Each answer of a query repeats them. */
  tags: 100,
} as const;

export type RejectionCause =
  | 'invalid_json'
  | 'invalid_yaml'
  | 'not_a_measurement'
  | 'no_start_time'
  | 'impossible_start_time'
  | 'no_test_keys'
  | 'yaml_post'
  | 'too_large'
  | 'too_deep'
  | 'too_many_endpoints'
  | 'parser_error';

/** An entry that yields no measurement. The message is stored, so it must not quote the entry, which may hold an address. */
export class Rejection extends Error {
  override name = 'Rejection';
  readonly reason: RejectionCause;

  constructor(reason: RejectionCause, message: string) {
    super(message);
    this.reason = reason;
  }
}

/** The rest of an object cannot be read, and reading it again would not help. */
export class Damage extends Error {
  override name = 'Damage';
}
