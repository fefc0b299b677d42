CREATE TABLE IF NOT EXISTS day_counts (
    day DateTime('UTC'),
    countries Array(LowCardinality(String)) COMMENT 'This and the next five have an entry for each group of measurements',
    asns Array(UInt32),
    tests Array(LowCardinality(String)),
    verdicts Array(LowCardinality(String)),
    mechanisms Array(LowCardinality(String)),
    counts Array(UInt32),
    row_version UInt64 COMMENT 'From before the day was read. The row holds until the ledger has a later write to one of its hours'
) ENGINE = ReplacingMergeTree(row_version) ORDER BY day
COMMENT 'The measurements of each busy day, counted for the aggregation route. It is a cache: emptying it changes no reply';
