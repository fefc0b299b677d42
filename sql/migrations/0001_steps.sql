CREATE TABLE IF NOT EXISTS schema_migrations (
    version UInt32,
    name String,
    applied_at DateTime('UTC') DEFAULT now()
) ENGINE = ReplacingMergeTree ORDER BY version
COMMENT 'The migrations that have been applied';

CREATE TABLE IF NOT EXISTS ledger_steps (
    step LowCardinality(String),
    unit DateTime('UTC') COMMENT 'The start of the hour or day',
    status Enum8('started' = 0, 'failed' = 1, 'done' = 2),
    digest String COMMENT 'Of the inputs, taken before they were read',
    error String,
    row_version UInt64,
    sequence UInt64 MATERIALIZED row_version * 4 + toUInt8(status)
) ENGINE = ReplacingMergeTree(sequence) ORDER BY (step, unit)
COMMENT 'The latest attempt of each step on each hour or day';
