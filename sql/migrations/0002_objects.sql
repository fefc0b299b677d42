CREATE TABLE IF NOT EXISTS ledger_listings (
    arrival_hour DateTime('UTC'),
    probe_cc LowCardinality(String) COMMENT 'Empty for all countries',
    test_name LowCardinality(String) COMMENT 'Empty for all tests'
) ENGINE = ReplacingMergeTree ORDER BY (arrival_hour, probe_cc, test_name)
COMMENT 'What was listed in full after its uploads had ended. Only here does silence mean that nothing was measured';

CREATE TABLE IF NOT EXISTS ledger_objects (
    arrival_hour DateTime('UTC') COMMENT 'From the key; zero if the key does not tell',
    object_key String,
    etag String,
    size UInt64,
    probe_cc LowCardinality(String) COMMENT 'From the key; empty if the key does not tell',
    test_name LowCardinality(String),
    row_version UInt64
) ENGINE = ReplacingMergeTree(row_version) ORDER BY (arrival_hour, object_key)
COMMENT 'Each object that is to be read, as it was last listed';

CREATE TABLE IF NOT EXISTS ledger_batches (
    plan_id String,
    batch UInt16,
    run_id String,
    round UInt32,
    arrival_hour DateTime('UTC'),
    object_key String,
    etag String,
    size UInt64,
    location String COMMENT 'An absolute path, or s3://bucket/key',
    planned_at DateTime('UTC') DEFAULT now()
) ENGINE = ReplacingMergeTree ORDER BY (plan_id, batch, object_key, etag) TTL planned_at + INTERVAL 30 DAY
COMMENT 'The objects of each batch of a plan, kept for longer than an execution can be redriven';

CREATE TABLE IF NOT EXISTS ledger_ingests (
    arrival_hour DateTime('UTC'),
    object_key String,
    etag String,
    filter String COMMENT 'The countries, tests and times to which the read was limited; empty for a whole read',
    status Enum8('done' = 1, 'damaged' = 2, 'filtered' = 3, 'failed' = 4),
    error String,
    size UInt64,
    n_read UInt32 COMMENT 'Entries found: the sum of the next four',
    n_ingested UInt32,
    n_unsupported UInt32,
    n_filtered UInt32,
    n_rejected UInt32,
    n_observations UInt32,
    unsupported_tests Map(String, UInt32),
    start_hours Array(DateTime('UTC')),
    parser_version UInt16,
    snapshots Array(String) COMMENT 'The reference snapshots used',
    fingerprint_snapshots Array(String) COMMENT 'Those of fingerprints; an empty id means that there was none',
    row_version UInt64
) ENGINE = ReplacingMergeTree(row_version) ORDER BY (arrival_hour, object_key, etag, filter)
COMMENT 'The latest read of each content that a key has held';

CREATE TABLE IF NOT EXISTS ledger_hours (
    start_hour DateTime('UTC'),
    source_id String COMMENT 'Names a key, an ETag and a filter',
    arrival_hour DateTime('UTC') COMMENT 'The earliest in which these measurements arrived',
    n_measurements UInt32,
    digest UInt64 COMMENT 'Changes whenever the rows that this read gave to this hour may have',
    row_version UInt64
) ENGINE = ReplacingMergeTree(row_version) ORDER BY (start_hour, source_id)
COMMENT 'Which reads touched which start hours: the inputs of tier 2';

CREATE TABLE IF NOT EXISTS rejected_input (
    object_key String,
    etag String,
    member String COMMENT 'The member of a postcan or can',
    line UInt32,
    cause LowCardinality(String),
    detail String,
    arrival_hour DateTime('UTC'),
    row_version UInt64,
    is_deleted UInt8
) ENGINE = ReplacingMergeTree(row_version, is_deleted) ORDER BY (object_key, etag, member, line)
COMMENT 'Input that gave no measurement, and why';
