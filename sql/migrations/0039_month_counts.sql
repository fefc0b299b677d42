ALTER TABLE day_counts
    ADD COLUMN IF NOT EXISTS domains Array(UInt64) COMMENT 'The cityHash64 of each hostname that was measured, with its count in the next. Hashes add up far faster than names' CODEC(ZSTD(1)),
    ADD COLUMN IF NOT EXISTS domain_counts Array(UInt32) CODEC(ZSTD(1));

-- Its rows have no domains. Each day is counted again when it is next surveyed.
TRUNCATE TABLE day_counts;

CREATE TABLE IF NOT EXISTS month_counts (
    month DateTime('UTC'),
    countries Array(LowCardinality(String)) COMMENT 'This and the next four have an entry for each network of each country',
    asns Array(UInt32),
    counts Array(UInt64),
    first_days Array(UInt32),
    last_judged_days Array(UInt32) COMMENT 'Zero if none of its measurements has a verdict',
    domains Array(UInt64) COMMENT 'The cityHash64 of each hostname that was measured, with its count in the next. Hashes add up far faster than names',
    domain_counts Array(UInt64),
    set_aside UInt64 COMMENT 'A digest of the flags and exclusions under which it was counted',
    row_version UInt64 COMMENT 'From before the month was read. The row holds until the ledger has a later write to one of its hours'
) ENGINE = ReplacingMergeTree(row_version) ORDER BY month
COMMENT 'The totals of each busy month that is over. It is a cache: emptying it changes no reply';

CREATE TABLE IF NOT EXISTS network_counts (
    probe_asn UInt32,
    month DateTime('UTC'),
    days Array(UInt32) COMMENT 'This and the next five have an entry for each group of measurements' CODEC(ZSTD(1)),
    countries Array(LowCardinality(String)),
    tests Array(LowCardinality(String)),
    verdicts Array(LowCardinality(String)),
    mechanisms Array(LowCardinality(String)),
    counts Array(UInt32) CODEC(ZSTD(1)),
    row_version UInt64 COMMENT 'The row holds while that of its month in month_counts does, unless that one is later'
) ENGINE = ReplacingMergeTree(row_version) ORDER BY (probe_asn, month) SETTINGS index_granularity = 256
COMMENT 'The measurements of one network in a month of month_counts, by day. It is a cache too, and is emptied only together with that table';
