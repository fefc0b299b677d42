-- A partition for each attempt left a node in Keeper for good. Dropping the table frees those, and its rows are scratch.
DROP TABLE IF EXISTS analysis_staging SYNC;

CREATE TABLE IF NOT EXISTS analysis_staging (
    attempt LowCardinality(String) COMMENT 'A random UUID, whose first byte picks one of 256 partitions',
    created_at DateTime('UTC') DEFAULT now(),
    flags Array(UInt8),
    numbers Array(UInt64),
    texts Array(String),
    lists Array(Array(String))
) ENGINE = MergeTree PARTITION BY reinterpretAsUInt8(unhex(substring(attempt, 1, 2))) ORDER BY tuple()
TTL created_at + INTERVAL 1 DAY SETTINGS ttl_only_drop_parts = 1
COMMENT 'Endpoints beside their controls, only while a batch of hours is being scored';
