CREATE TABLE IF NOT EXISTS target_counts (
    is_by_network Bool COMMENT 'Each day is stored twice: by network, and with only the interference kept apart by network',
    probe_cc LowCardinality(String),
    probe_asn UInt32 COMMENT '4294967295 for several networks together. AS0 is always kept apart',
    day DateTime('UTC'),
    counts_what Enum8('both' = 1, 'judgments' = 2, 'measurements' = 3) COMMENT 'A measurement of Web Connectivity has one judgment. The two are counted apart for other tests',
    is_counted Bool COMMENT 'False for judgments that are excluded or flagged',
    test_name LowCardinality(String),
    verdict LowCardinality(String),
    mechanism LowCardinality(String),
    rule_set LowCardinality(String),
    fingerprints_snapshot LowCardinality(String),
    probe_as_org_name LowCardinality(String) COMMENT 'Empty unless is_by_network',
    targets Array(LowCardinality(String)) COMMENT 'For measurements, the hostname of the input',
    counts Array(UInt32) COMMENT 'Of each target',
    row_version UInt64 COMMENT 'The row holds while that of its day in day_counts does, unless that one is later'
) ENGINE = ReplacingMergeTree(row_version) PARTITION BY toYYYYMM(day)
ORDER BY (is_by_network, probe_cc, probe_asn, day, counts_what, is_counted, test_name, verdict, mechanism, rule_set, fingerprints_snapshot, probe_as_org_name)
SETTINGS index_granularity = 256
COMMENT 'The verdicts on each target in a day of day_counts. It is a cache: emptying it changes no reply';
