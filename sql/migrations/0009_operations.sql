CREATE TABLE IF NOT EXISTS ledger_schedule (
    arrival_hour DateTime('UTC')
) ENGINE = ReplacingMergeTree ORDER BY arrival_hour
COMMENT 'The hours for which the schedule fired. From the first of them on, a missed hour is caught up';

CREATE TABLE IF NOT EXISTS ledger_backups (
    name String,
    finished_at DateTime('UTC'),
    n_rows UInt64
) ENGINE = ReplacingMergeTree ORDER BY name
COMMENT 'Each complete backup';
