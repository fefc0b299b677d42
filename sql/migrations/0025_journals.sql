-- In `ledger_days`, which is in order of country, reading one day's journals meant reading those of every day.
CREATE TABLE IF NOT EXISTS ledger_journals (
    day DateTime('UTC'),
    probe_cc LowCardinality(String),
    journal String COMMENT 'What each hour did, as JSON, so that a later run can go on from any of them' CODEC(ZSTD(1)),
    row_version UInt64 COMMENT 'The row holds while ledger_days has this attempt as done'
) ENGINE = ReplacingMergeTree(row_version) ORDER BY (day, probe_cc) SETTINGS index_granularity = 32
COMMENT 'The journal of each country and day that was detected. It is a cache';

ALTER TABLE ledger_days DROP COLUMN IF EXISTS journal;

-- A service's month is read from every part. Until the screen has left a week behind, its parts let it skip whole days.
ALTER TABLE votes MODIFY SETTING min_age_to_force_merge_seconds = 691200, min_age_to_force_merge_on_partition_only = 1;
