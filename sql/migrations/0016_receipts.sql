CREATE TABLE IF NOT EXISTS ledger_receipts (
    arrival_hour DateTime('UTC') COMMENT 'From the key; zero if the key does not tell' CODEC(ZSTD(1)),
    read_id String COMMENT 'Names a key, an ETag and a filter' CODEC(ZSTD(1)),
    entry UInt32 COMMENT 'Its place in the object, from 1' CODEC(Delta, ZSTD(1)),
    measurement_start_time DateTime64(3, 'UTC') CODEC(Delta, ZSTD(1)),
    measurement_id String CODEC(ZSTD(1)),
    n_web UInt32 COMMENT 'Its rows in obs_web' CODEC(ZSTD(1)),
    n_control UInt32 COMMENT 'Its rows in obs_web_ctrl' CODEC(ZSTD(1)),
    n_middlebox UInt32 COMMENT 'Its rows in obs_http_middlebox' CODEC(ZSTD(1)),
    read_version UInt64 CODEC(ZSTD(1))
) ENGINE = ReplacingMergeTree(read_version) ORDER BY (arrival_hour, read_id, entry)
COMMENT 'The rows that each entry of an object gave, against which verify holds the tables. Totals would not do, since copies of a measurement share their rows';

ALTER TABLE ledger_ingests ADD COLUMN IF NOT EXISTS read_id String COMMENT 'Its name in ledger_receipts and ledger_hours; empty for a read that left no receipts';
