-- In `ledger_days`, which is in order of country, reading one day's journals meant reading those of every day.
CREATE TABLE IF NOT EXISTS ledger_journals (
    day DateTime('UTC'),
    probe_cc LowCardinality(String),
    journal String COMMENT 'What each hour did, as JSON, so that a later run can go on from any of them' CODEC(ZSTD(1)),
    row_version UInt64 COMMENT 'The row holds while ledger_days has this attempt as done'
) ENGINE = ReplacingMergeTree(row_version) ORDER BY (day, probe_cc) SETTINGS index_granularity = 32
COMMENT 'The journal of each country and day that was detected. It is a cache';

ALTER TABLE ledger_days DROP COLUMN IF EXISTS journal;
