ALTER TABLE ledger_hours
    ADD COLUMN IF NOT EXISTS is_dropped Bool COMMENT 'Whether retention has dropped the observations and receipts that this read gave to this hour';

CREATE TABLE IF NOT EXISTS ledger_disk (
    host String,
    checked_at DateTime('UTC'),
    free_bytes UInt64
) ENGINE = ReplacingMergeTree ORDER BY (host, checked_at) TTL checked_at + INTERVAL 1 YEAR
COMMENT 'The free space of each server at each scheduled health check, from which the day that it runs out is forecast';
