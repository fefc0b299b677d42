CREATE TABLE IF NOT EXISTS analysis_web_measurement (
    domain String CODEC(ZSTD(1)),
    input String CODEC(ZSTD(1)),
    test_name LowCardinality(String),
    probe_asn UInt32,
    probe_as_org_name LowCardinality(String),
    probe_cc LowCardinality(String),
    resolver_asn UInt32,
    resolver_as_cc LowCardinality(String),
    network_type LowCardinality(String),
    measurement_start_time DateTime64(3, 'UTC') CODEC(Delta, ZSTD(1)),
    measurement_uid String CODEC(ZSTD(1)),
    ooni_run_link_id String CODEC(ZSTD(1)),
    top_probe_analysis Nullable(String),
    top_dns_failure Nullable(String),
    top_tcp_failure Nullable(String),
    top_tls_failure Nullable(String),
    dns_blocked Float32,
    dns_down Float32,
    dns_ok Float32,
    tcp_blocked Float32,
    tcp_down Float32,
    tcp_ok Float32,
    tls_blocked Float32,
    tls_down Float32,
    tls_ok Float32,
    top_dns_rule_id LowCardinality(String),
    top_tcp_rule_id LowCardinality(String),
    top_tls_rule_id LowCardinality(String),
    probe_id FixedString(64) CODEC(ZSTD(1)),
    analysis_rules_version UInt16,
    measurement_id String DEFAULT lower(hex(sipHash64(measurement_uid))) CODEC(ZSTD(1)),
    target LowCardinality(String) DEFAULT lower(domain) COMMENT 'The hostname of a website, or a part of an app such as signal/chat',
    report_id String CODEC(ZSTD(1)),
    session_id String CODEC(ZSTD(1)),
    arrival_time DateTime('UTC') DEFAULT toDateTime(measurement_start_time),
    software_name LowCardinality(String),
    software_version LowCardinality(String),
    engine_version LowCardinality(String),
    test_version LowCardinality(String),
    http_blocked Float32,
    http_down Float32,
    http_ok Float32,
    top_http_rule_id LowCardinality(String),
    top_http_failure Nullable(String),
    dns_class Enum8('unknown' = 0, 'ok' = 1, 'down' = 2, 'blocked' = 3)
        DEFAULT multiIf(dns_blocked > 0.5, 'blocked', dns_down > 0.5, 'down', dns_ok > 0.5, 'ok', 'unknown'),
    tcp_class Enum8('unknown' = 0, 'ok' = 1, 'down' = 2, 'blocked' = 3)
        DEFAULT multiIf(tcp_blocked > 0.5, 'blocked', tcp_down > 0.5, 'down', tcp_ok > 0.5, 'ok', 'unknown'),
    tls_class Enum8('unknown' = 0, 'ok' = 1, 'down' = 2, 'blocked' = 3)
        DEFAULT multiIf(tls_blocked > 0.5, 'blocked', tls_down > 0.5, 'down', tls_ok > 0.5, 'ok', 'unknown'),
    http_class Enum8('unknown' = 0, 'ok' = 1, 'down' = 2, 'blocked' = 3)
        DEFAULT multiIf(http_blocked > 0.5, 'blocked', http_down > 0.5, 'down', http_ok > 0.5, 'ok', 'unknown'),
    dns_mechanism LowCardinality(String) DEFAULT multiIf(
        dns_class NOT IN ('blocked', 'down'), '',
        top_dns_rule_id = 'country_consistent_blockpage' OR dns_blocked = 1, 'dns.injection.blockpage',
        top_dns_rule_id = 'bogon_not_in_ctrl', 'dns.injection.bogon',
        ifNull(top_dns_failure, '') = '', if(dns_class = 'blocked', 'dns.injection.other', ''),
        match(ifNull(top_dns_failure, ''), 'timeout|timed_out'), 'dns.timeout',
        match(ifNull(top_dns_failure, ''), 'nxdomain|no_answer|no_data'), 'dns.nxdomain',
        'dns.refused'),
    tcp_mechanism LowCardinality(String) DEFAULT multiIf(
        tcp_class NOT IN ('blocked', 'down'), '',
        match(ifNull(top_tcp_failure, ''), 'timeout|timed_out'), 'tcp.timeout',
        ifNull(top_tcp_failure, '') = 'connection_refused', 'tcp.refused',
        match(ifNull(top_tcp_failure, ''), 'reset|aborted|eof'), 'tcp.reset',
        'ip.unreachable'),
    tls_mechanism LowCardinality(String) DEFAULT multiIf(
        tls_class NOT IN ('blocked', 'down'), '',
        match(ifNull(top_tls_failure, ''), 'timeout|timed_out'), 'tls.timeout',
        match(ifNull(top_tls_failure, ''), '^ssl_(invalid|unknown)'), if(tls_class = 'down', 'tls.certificate', 'tls.mitm.ca_signed'),
        'tls.reset.other'),
    http_mechanism LowCardinality(String) DEFAULT multiIf(
        http_class NOT IN ('blocked', 'down'), '',
        match(ifNull(top_http_failure, ''), 'timeout|timed_out'), 'http.timeout',
        ifNull(top_http_failure, '') = '' AND http_class = 'blocked', 'http.blockpage',
        'http.error'),
    verdict LowCardinality(String) DEFAULT multiIf(
        dns_blocked = 1 OR http_blocked = 1, 'blocked',
        dns_class = 'blocked' OR tcp_class = 'blocked' OR tls_class = 'blocked' OR http_class = 'blocked', 'likely_blocked',
        dns_class = 'down' OR tcp_class = 'down' OR tls_class = 'down' OR http_class = 'down', 'down',
        tcp_class = 'ok' OR tls_class = 'ok' OR http_class = 'ok', 'ok',
        'insufficient') COMMENT 'blocked, likely_blocked, impaired, down, ok or insufficient',
    mechanism LowCardinality(String) DEFAULT multiIf(
        dns_class = 'blocked', dns_mechanism, tcp_class = 'blocked', tcp_mechanism,
        tls_class = 'blocked', tls_mechanism, http_class = 'blocked', http_mechanism,
        dns_class = 'down', dns_mechanism, tcp_class = 'down', tcp_mechanism,
        tls_class = 'down', tls_mechanism, http_mechanism) COMMENT 'How access failed; empty if it did not',
    ooni_outcome LowCardinality(String) ALIAS transform(toString(verdict),
        ['blocked', 'likely_blocked', 'impaired', 'ok'], ['confirmed', 'anomaly', 'anomaly', 'ok'], 'failure')
        COMMENT 'The verdict as confirmed, anomaly, failure or ok',
    failed_hostname String COMMENT 'Where the mechanism was seen, which after a redirect is not the target' CODEC(ZSTD(1)),
    findings Array(Tuple(
        layer Enum8('dns' = 1, 'tcp' = 2, 'tls' = 3, 'http' = 4),
        depth UInt8,
        hostname String,
        address String,
        port UInt16,
        failure LowCardinality(String),
        symptom LowCardinality(String),
        rules Array(LowCardinality(String)),
        fingerprints Array(LowCardinality(String))
    )) COMMENT 'Every rule that fired on each layer of each endpoint' CODEC(ZSTD(1)),
    rule_set LowCardinality(String) COMMENT 'Empty in imported rows',
    fingerprints_snapshot LowCardinality(String),
    row_version UInt64 COMMENT 'Zero in imported rows',
    is_deleted UInt8,
    INDEX by_version row_version TYPE minmax GRANULARITY 8,
    INDEX by_uid measurement_uid TYPE bloom_filter(0.001) GRANULARITY 1
) ENGINE = ReplacingMergeTree(row_version, is_deleted)
PARTITION BY toYYYYMM(measurement_start_time) ORDER BY (toDate(measurement_start_time), probe_cc, target, probe_asn, measurement_start_time, measurement_id)
COMMENT 'The judgment of one measurement on one target';

CREATE TABLE IF NOT EXISTS analysis_history (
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
    row_version UInt64 COMMENT 'When it was last scored so, in microseconds; zero if imported'
) ENGINE = ReplacingMergeTree(row_version)
PARTITION BY toYYYYMM(measurement_start_time)
ORDER BY (measurement_start_time, measurement_id, target, rule_set, fingerprints_snapshot, verdict, mechanism, top_dns_rule_id, top_tcp_rule_id, top_tls_rule_id, top_http_rule_id)
COMMENT 'Each distinct thing that a tier-2 row said before its hour was scored again';

CREATE TABLE IF NOT EXISTS analysis_staging (
    attempt LowCardinality(String),
    created_at DateTime('UTC') DEFAULT now(),
    flags Array(UInt8),
    numbers Array(UInt64),
    texts Array(String),
    lists Array(Array(String))
) ENGINE = MergeTree PARTITION BY attempt ORDER BY tuple() TTL created_at + INTERVAL 1 DAY SETTINGS ttl_only_drop_parts = 1
COMMENT 'Endpoints beside their controls, only while a batch of hours is being scored';
