CREATE TABLE IF NOT EXISTS analysis_replaced (
    measurement_start_time DateTime64(3, 'UTC') CODEC(Delta, ZSTD(1)),
    measurement_id String CODEC(ZSTD(1)),
    measurement_uid String CODEC(ZSTD(1)),
    target LowCardinality(String),
    probe_cc LowCardinality(String),
    probe_asn UInt32,
    verdict LowCardinality(String),
    mechanism LowCardinality(String),
    top_dns_rule_id LowCardinality(String),
    dns_blocked Float32,
    top_tcp_rule_id LowCardinality(String),
    tcp_blocked Float32,
    top_tls_rule_id LowCardinality(String),
    tls_blocked Float32,
    top_http_rule_id LowCardinality(String),
    http_blocked Float32,
    rule_set LowCardinality(String),
    fingerprints_snapshot LowCardinality(String),
    row_version UInt64,
    copied_on Date DEFAULT today()
) ENGINE = MergeTree PARTITION BY copied_on ORDER BY measurement_start_time
TTL copied_on + INTERVAL 3 DAY SETTINGS ttl_only_drop_parts = 1
COMMENT 'What tier 2 said just before its hour was scored again, kept until it has been compared with the new rows';

ALTER TABLE analysis_history MODIFY COMMENT 'What a tier-2 row said before a scoring changed its verdict, its mechanism or a top rule';
