CREATE TABLE IF NOT EXISTS block_weeks (
    block_id String,
    week DateTime('UTC'),
    shape String COMMENT 'A digest of the dates and reach of the block',
    stamp String COMMENT 'Of when the hours of the week were cast. The row holds while this and shape do',
    n_measurements UInt64 COMMENT 'This and what follows are the part of the week in the same columns of folded_blocks',
    n_blocked UInt64,
    n_failed UInt64,
    n_before UInt64,
    n_failed_before UInt64,
    last_blocked_at UInt32,
    last_measured_at UInt32,
    witness_before String,
    witness_after String,
    rank_after UInt64 COMMENT 'Among the weeks that have a witness_after, the lowest gives it',
    observers Array(UInt64) COMMENT 'Those of its failures',
    mechanisms Array(Tuple(String, String, UInt64, String)) COMMENT 'Each with its layer, failures and first witness'
) ENGINE = ReplacingMergeTree ORDER BY (block_id, week) SETTINGS index_granularity = 512
COMMENT 'The counts of each block in each week, so that the fold reads only the weeks that changed. It is a cache';
