-- Written by `npm run generate` from the migrations 26ffb7707f62217d. A new embedded database starts from it.

CREATE TABLE IF NOT EXISTS alert_log
(
    `logged_at` DateTime64(6, 'UTC'),
    `entry` LowCardinality(String) COMMENT 'announced, revised, ended, retracted, corrected, heartbeat or test; then sent or failed for each attempt; paused or resumed; added for a new or changed destination, and forgotten',
    `alert_id` String COMMENT 'Joins an alert to its attempts',
    `event_id` String COMMENT 'The id under which the event was first announced',
    `probe_cc` LowCardinality(String),
    `event` String COMMENT 'The event as it then was, in JSON',
    `destinations` Array(String) COMMENT 'Names, never addresses: those that an alert is owed to, or the one of an attempt',
    `detail` String COMMENT 'What changed, why an attempt failed, or the reason of a pause',
    `retry_at` DateTime('UTC') COMMENT 'After a failure, the earliest time of the next attempt',
    `loaded_hours` UInt32 COMMENT 'How many hours of tier 2 the event was based on. It is not retracted while fewer are loaded',
    `loaded_measurements` UInt64 COMMENT 'The same for ingested measurements',
    `sequence` UInt64 COMMENT 'Orders the entries, by the clock of the database',
    `watch` String COMMENT 'The destination, and the service, whose part of the event this entry follows; empty for the whole event',
    `subscription` String COMMENT 'With added: the filters of the destination as JSON, so that a run without its settings knows what it is owed'
)
ENGINE = ReplacingMergeTree
ORDER BY (sequence, entry, alert_id)
SETTINGS index_granularity = 8192
COMMENT 'Every alert, each attempt to deliver it, and each pause. It is append-only, and cannot be rebuilt';

CREATE TABLE IF NOT EXISTS analysis_by_target
(
    `target` String CODEC(ZSTD(1)),
    `probe_cc` LowCardinality(String),
    `probe_asn` UInt32,
    `measurement_start_time` DateTime64(3, 'UTC') CODEC(Delta(8), ZSTD(1)),
    `measurement_hash` UInt64 COMMENT 'Of measurement_id',
    `verdict` LowCardinality(String),
    `mechanism` LowCardinality(String),
    `rule_set` LowCardinality(String),
    `fingerprints_snapshot` LowCardinality(String),
    `row_version` UInt64,
    `is_deleted` UInt8
)
ENGINE = ReplacingMergeTree(row_version, is_deleted)
PARTITION BY toYYYYMM(measurement_start_time)
ORDER BY (target, probe_cc, probe_asn, measurement_start_time, measurement_hash)
SETTINGS index_granularity = 1024
COMMENT 'The verdicts of tier 2 in another order, for charts of one site across countries. Every insert there is copied here; a DELETE by hand is not, so make it in both';

CREATE TABLE IF NOT EXISTS analysis_history
(
    `measurement_start_time` DateTime64(3, 'UTC') CODEC(Delta(8), ZSTD(1)),
    `measurement_id` String CODEC(ZSTD(1)),
    `measurement_uid` String CODEC(ZSTD(1)),
    `target` LowCardinality(String),
    `probe_cc` LowCardinality(String),
    `probe_asn` UInt32,
    `verdict` LowCardinality(String),
    `mechanism` LowCardinality(String),
    `top_dns_rule_id` LowCardinality(String),
    `dns_blocked` Float32,
    `top_tcp_rule_id` LowCardinality(String),
    `tcp_blocked` Float32,
    `top_tls_rule_id` LowCardinality(String),
    `tls_blocked` Float32,
    `top_http_rule_id` LowCardinality(String),
    `http_blocked` Float32,
    `rule_set` LowCardinality(String),
    `fingerprints_snapshot` LowCardinality(String),
    `row_version` UInt64 COMMENT 'When it was last scored with this result, in microseconds; zero if imported'
)
ENGINE = ReplacingMergeTree(row_version)
PARTITION BY toYYYYMM(measurement_start_time)
ORDER BY (measurement_start_time, measurement_id, target, rule_set, fingerprints_snapshot, verdict, mechanism, top_dns_rule_id, top_tcp_rule_id, top_tls_rule_id, top_http_rule_id)
SETTINGS index_granularity = 8192
COMMENT 'What a tier-2 row said before a scoring changed its verdict, its mechanism or a top rule';

CREATE TABLE IF NOT EXISTS analysis_replaced
(
    `measurement_start_time` DateTime64(3, 'UTC') CODEC(Delta(8), ZSTD(1)),
    `measurement_id` String CODEC(ZSTD(1)),
    `measurement_uid` String CODEC(ZSTD(1)),
    `target` LowCardinality(String),
    `probe_cc` LowCardinality(String),
    `probe_asn` UInt32,
    `verdict` LowCardinality(String),
    `mechanism` LowCardinality(String),
    `top_dns_rule_id` LowCardinality(String),
    `dns_blocked` Float32,
    `top_tcp_rule_id` LowCardinality(String),
    `tcp_blocked` Float32,
    `top_tls_rule_id` LowCardinality(String),
    `tls_blocked` Float32,
    `top_http_rule_id` LowCardinality(String),
    `http_blocked` Float32,
    `rule_set` LowCardinality(String),
    `fingerprints_snapshot` LowCardinality(String),
    `row_version` UInt64,
    `copied_on` Date DEFAULT today()
)
ENGINE = MergeTree
PARTITION BY copied_on
ORDER BY measurement_start_time
TTL copied_on + toIntervalDay(3)
SETTINGS ttl_only_drop_parts = 1, index_granularity = 8192
COMMENT 'What tier 2 said just before its hour was scored again, kept until it has been compared with the new rows';

CREATE TABLE IF NOT EXISTS analysis_staging
(
    `attempt` LowCardinality(String) COMMENT 'A random UUID, whose first byte picks one of 256 partitions',
    `created_at` DateTime('UTC') DEFAULT now(),
    `flags` Array(UInt8),
    `numbers` Array(UInt64),
    `texts` Array(String),
    `lists` Array(Array(String))
)
ENGINE = MergeTree
PARTITION BY reinterpretAsUInt8(unhex(substring(attempt, 1, 2)))
ORDER BY tuple()
TTL created_at + toIntervalDay(1)
SETTINGS ttl_only_drop_parts = 1, index_granularity = 8192
COMMENT 'Endpoints beside their controls, only while a batch of hours is being scored';

CREATE TABLE IF NOT EXISTS analysis_targets
(
    `target` String,
    `n_writes` UInt64 COMMENT 'Rows ever written, including repeats. Use it to rank names, not as a count'
)
ENGINE = SummingMergeTree
ORDER BY target
SETTINGS index_granularity = 8192
COMMENT 'The name of every target that was ever judged, for search';

CREATE TABLE IF NOT EXISTS analysis_web_measurement
(
    `domain` String CODEC(ZSTD(1)),
    `input` String CODEC(ZSTD(1)),
    `test_name` LowCardinality(String),
    `probe_asn` UInt32,
    `probe_as_org_name` LowCardinality(String),
    `probe_cc` LowCardinality(String),
    `resolver_asn` UInt32,
    `resolver_as_cc` LowCardinality(String),
    `network_type` LowCardinality(String),
    `measurement_start_time` DateTime64(3, 'UTC') CODEC(Delta(8), ZSTD(1)),
    `measurement_uid` String CODEC(ZSTD(1)),
    `ooni_run_link_id` String CODEC(ZSTD(1)),
    `top_probe_analysis` Nullable(String),
    `top_dns_failure` Nullable(String),
    `top_tcp_failure` Nullable(String),
    `top_tls_failure` Nullable(String),
    `dns_blocked` Float32,
    `dns_down` Float32,
    `dns_ok` Float32,
    `tcp_blocked` Float32,
    `tcp_down` Float32,
    `tcp_ok` Float32,
    `tls_blocked` Float32,
    `tls_down` Float32,
    `tls_ok` Float32,
    `top_dns_rule_id` LowCardinality(String),
    `top_tcp_rule_id` LowCardinality(String),
    `top_tls_rule_id` LowCardinality(String),
    `probe_id` FixedString(64) CODEC(ZSTD(1)),
    `analysis_rules_version` UInt16,
    `measurement_id` String DEFAULT lower(hex(sipHash64(measurement_uid))) CODEC(ZSTD(1)),
    `target` LowCardinality(String) DEFAULT multiIf(domain != '', lower(domain), (test_name IN ('', 'web_connectivity', 'http_requests')), lower(domainRFC(input)), concat(toString(test_name), '/all')) COMMENT 'The hostname of a website, or a part of an app such as signal/chat',
    `report_id` String CODEC(ZSTD(1)),
    `session_id` String CODEC(ZSTD(1)),
    `arrival_time` DateTime('UTC') DEFAULT toDateTime(measurement_start_time),
    `software_name` LowCardinality(String),
    `software_version` LowCardinality(String),
    `engine_version` LowCardinality(String),
    `test_version` LowCardinality(String),
    `http_blocked` Float32,
    `http_down` Float32,
    `http_ok` Float32,
    `top_http_rule_id` LowCardinality(String),
    `top_http_failure` Nullable(String),
    `dns_class` Enum8('unknown' = 0, 'ok' = 1, 'down' = 2, 'blocked' = 3) DEFAULT multiIf(dns_blocked = 1, 'blocked', (dns_ok > 0.5) AND (dns_ok >= greatest(dns_blocked, dns_down)) AND ((position(target, '/') > 0) OR (dns_blocked < 0.8)), 'ok', (dns_blocked > 0.5) AND (NOT ((domain = '') AND endsWith(target, '/all') AND (dns_blocked < 0.8) AND (ifNull(top_dns_failure, '') = ''))), 'blocked', dns_down > 0.5, 'down', dns_ok > 0.5, 'ok', 'unknown'),
    `tcp_class` Enum8('unknown' = 0, 'ok' = 1, 'down' = 2, 'blocked' = 3) DEFAULT multiIf(endsWith(target, '/all') AND (tcp_ok > 0.5) AND (tcp_ok >= greatest(tcp_blocked, tcp_down)), 'ok', tcp_blocked > 0.5, 'blocked', tcp_down > 0.5, 'down', tcp_ok > 0.5, 'ok', 'unknown'),
    `tls_class` Enum8('unknown' = 0, 'ok' = 1, 'down' = 2, 'blocked' = 3) DEFAULT multiIf(tls_blocked > 0.5, 'blocked', tls_down > 0.5, 'down', tls_ok > 0.5, 'ok', 'unknown'),
    `http_class` Enum8('unknown' = 0, 'ok' = 1, 'down' = 2, 'blocked' = 3) DEFAULT multiIf(http_blocked > 0.5, 'blocked', http_down > 0.5, 'down', http_ok > 0.5, 'ok', 'unknown'),
    `dns_mechanism` LowCardinality(String) DEFAULT multiIf((dns_class NOT IN ('blocked', 'down')), '', (top_dns_rule_id = 'country_consistent_blockpage') OR (dns_blocked = 1), 'dns.injection.blockpage', top_dns_rule_id = 'bogon_not_in_ctrl', 'dns.injection.bogon', ifNull(top_dns_failure, '') = '', if(dns_class = 'blocked', 'dns.injection.other', ''), match(ifNull(top_dns_failure, ''), 'timeout|timed_out'), 'dns.timeout', match(ifNull(top_dns_failure, ''), 'nxdomain|no_answer|no_data'), 'dns.nxdomain', 'dns.refused'),
    `tcp_mechanism` LowCardinality(String) DEFAULT multiIf((tcp_class NOT IN ('blocked', 'down')), '', match(ifNull(top_tcp_failure, ''), 'timeout|timed_out'), 'tcp.timeout', ifNull(top_tcp_failure, '') = 'connection_refused', 'tcp.refused', match(ifNull(top_tcp_failure, ''), 'reset|aborted|eof'), 'tcp.reset', 'ip.unreachable'),
    `tls_mechanism` LowCardinality(String) DEFAULT multiIf((tls_class NOT IN ('blocked', 'down')), '', match(ifNull(top_tls_failure, ''), 'timeout|timed_out'), 'tls.timeout', match(ifNull(top_tls_failure, ''), '^ssl_(invalid|unknown)'), if(tls_class = 'down', 'tls.certificate', 'tls.mitm.ca_signed'), 'tls.reset.other'),
    `http_mechanism` LowCardinality(String) DEFAULT multiIf((http_class NOT IN ('blocked', 'down')), '', match(ifNull(top_http_failure, ''), 'timeout|timed_out'), 'http.timeout', (ifNull(top_http_failure, '') = '') AND (http_class = 'blocked'), 'http.blockpage', 'http.error'),
    `verdict` LowCardinality(String) DEFAULT multiIf((dns_blocked = 1) OR (http_blocked = 1), 'blocked', (dns_class = 'blocked') OR (tcp_class = 'blocked') OR (tls_class = 'blocked') OR (http_class = 'blocked'), 'likely_blocked', (dns_class = 'down') OR (tcp_class = 'down') OR (tls_class = 'down') OR (http_class = 'down'), 'down', (tcp_class = 'ok') OR (tls_class = 'ok') OR (http_class = 'ok'), 'ok', 'insufficient') COMMENT 'blocked, likely_blocked, impaired, down, ok or insufficient',
    `mechanism` LowCardinality(String) DEFAULT multiIf(dns_class = 'blocked', dns_mechanism, tcp_class = 'blocked', tcp_mechanism, tls_class = 'blocked', tls_mechanism, http_class = 'blocked', http_mechanism, dns_class = 'down', dns_mechanism, tcp_class = 'down', tcp_mechanism, tls_class = 'down', tls_mechanism, http_mechanism) COMMENT 'How access failed; empty if it did not',
    `ooni_outcome` LowCardinality(String) ALIAS transform(toString(verdict), ['blocked', 'likely_blocked', 'impaired', 'ok'], ['confirmed', 'anomaly', 'anomaly', 'ok'], 'failure') COMMENT 'The verdict as confirmed, anomaly, failure or ok',
    `failed_hostname` String COMMENT 'Where the mechanism was seen, which after a redirect is not the target' CODEC(ZSTD(1)),
    `findings` Array(Tuple(
        layer Enum8('dns' = 1, 'tcp' = 2, 'tls' = 3, 'http' = 4),
        depth UInt8,
        hostname String,
        address String,
        port UInt16,
        failure LowCardinality(String),
        symptom LowCardinality(String),
        rules Array(LowCardinality(String)),
        fingerprints Array(LowCardinality(String)))) COMMENT 'Every rule that fired on each layer of each endpoint' CODEC(ZSTD(1)),
    `rule_set` LowCardinality(String) COMMENT 'Empty in imported rows',
    `fingerprints_snapshot` LowCardinality(String),
    `row_version` UInt64 COMMENT 'Zero in imported rows',
    `is_deleted` UInt8,
    `handshake_ms` Nullable(UInt32) COMMENT 'How long the quickest successful TLS handshake with the target took' CODEC(ZSTD(1)),
    `fetch_ms` Nullable(UInt32) COMMENT 'How long the successful fetch of the target took' CODEC(ZSTD(1)),
    `address` String COMMENT 'Where the probe tried the target: the address that failed, if one decided the verdict' CODEC(ZSTD(1)),
    `pool_tried` UInt16 COMMENT 'Of a target that is a pool, the members that were tried' CODEC(ZSTD(1)),
    `pool_lost` UInt16 COMMENT 'Those of them that failed' CODEC(ZSTD(1)),
    `pool_down` UInt16 COMMENT 'Those of the failed that failed in nearly every country in that hour' CODEC(ZSTD(1)),
    `row_digest` UInt32 ALIAS toUInt32(cityHash64(measurement_uid, measurement_start_time, target, probe_cc, probe_asn, resolver_asn, probe_id, session_id, report_id, measurement_id, input, address, ifNull(handshake_ms, 0), ifNull(fetch_ms, 0), arrival_time, software_version, toInt8(dns_class), toInt8(tcp_class), toInt8(tls_class), toInt8(http_class), top_dns_rule_id, top_tcp_rule_id, top_tls_rule_id, top_http_rule_id, verdict, mechanism, dns_mechanism, tcp_mechanism, tls_mechanism, http_mechanism, failed_hostname, rule_set, fingerprints_snapshot, analysis_rules_version, software_name, test_name, test_version, engine_version, network_type, resolver_as_cc, ifNull(top_dns_failure, ''), ifNull(top_tcp_failure, ''), ifNull(top_tls_failure, ''), ifNull(top_http_failure, '')) % 4294967296) COMMENT 'A hash of the columns that detection reads. Unlike row_version, it stays the same if a rescore changes nothing',
    INDEX by_version row_version TYPE minmax GRANULARITY 8,
    INDEX by_uid measurement_uid TYPE bloom_filter(0.001) GRANULARITY 1,
    INDEX by_report report_id TYPE bloom_filter(0.001) GRANULARITY 1
)
ENGINE = ReplacingMergeTree(row_version, is_deleted)
PARTITION BY toYYYYMM(measurement_start_time)
ORDER BY (toDate(measurement_start_time), probe_cc, target, probe_asn, measurement_start_time, measurement_id)
SETTINGS index_granularity = 8192
COMMENT 'The judgment of one measurement on one target';

CREATE TABLE IF NOT EXISTS asnmeta_snapshots
(
    `snapshot_id` LowCardinality(String),
    `asn` UInt32,
    `org_name` String,
    `cc` LowCardinality(String),
    `changed` Date,
    `aut_name` String,
    `source` LowCardinality(String)
)
ENGINE = ReplacingMergeTree
ORDER BY (snapshot_id, asn, changed)
SETTINGS index_granularity = 8192
COMMENT 'The rows of every snapshot of asnmeta';

CREATE TABLE IF NOT EXISTS block_marks
(
    `block_id` String,
    `mark` LowCardinality(String) COMMENT 'confirmed, false or unsure; empty takes a mark back',
    `note` String COMMENT 'It is public',
    `marked_at` DateTime64(6, 'UTC') DEFAULT now64(6),
    `probe_cc` LowCardinality(String) COMMENT 'This and the rest describe the block as it was, to find it after it has moved',
    `probe_asn` UInt32,
    `target` String,
    `input` String,
    `layers` Array(String),
    `started_at` DateTime('UTC'),
    `last_blocked_at` DateTime('UTC'),
    `author` String COMMENT 'Who made the mark; empty if not recorded. Only reviewers may read it',
    `private_note` String COMMENT 'Only reviewers may read it'
)
ENGINE = ReplacingMergeTree
ORDER BY (block_id, marked_at)
SETTINGS index_granularity = 8192
COMMENT 'Every mark that a reviewer has made on a single block. It is append-only, and cannot be rebuilt';

CREATE TABLE IF NOT EXISTS citizenlab_snapshots
(
    `snapshot_id` LowCardinality(String),
    `domain` String,
    `url` String,
    `cc` LowCardinality(String) COMMENT 'In lower case, or ZZ for the global list',
    `category_code` LowCardinality(String)
)
ENGINE = ReplacingMergeTree
ORDER BY (snapshot_id, domain, url, cc, category_code)
SETTINGS index_granularity = 8192
COMMENT 'The rows of every snapshot of citizenlab';

CREATE TABLE IF NOT EXISTS day_counts
(
    `day` DateTime('UTC'),
    `countries` Array(LowCardinality(String)) COMMENT 'This and the next five have an entry for each group of measurements',
    `asns` Array(UInt32),
    `tests` Array(LowCardinality(String)),
    `verdicts` Array(LowCardinality(String)),
    `mechanisms` Array(LowCardinality(String)),
    `counts` Array(UInt32),
    `row_version` UInt64 COMMENT 'From before the day was read. The row holds until the ledger has a later write to one of its hours',
    `set_aside` UInt64 COMMENT 'A digest of the flags and exclusions under which it was counted',
    `domains` Array(UInt64) COMMENT 'The cityHash64 of each hostname that was measured, with its count in the next. Hashes add up far faster than names' CODEC(ZSTD(1)),
    `domain_counts` Array(UInt32) CODEC(ZSTD(1))
)
ENGINE = ReplacingMergeTree(row_version)
ORDER BY day
SETTINGS index_granularity = 8192
COMMENT 'The measurements of each busy day, counted for the aggregation route. It is a cache: emptying it changes no reply';

CREATE TABLE IF NOT EXISTS detector_checkpoints
(
    `probe_cc` LowCardinality(String),
    `day` DateTime('UTC') COMMENT 'It holds what was known at the start of this day',
    `basis` String COMMENT 'A digest of the parameters and of all earlier days. The row is used while that holds',
    `state` String COMMENT 'Baselines, recent votes and open blocks, as JSON' CODEC(ZSTD(1)),
    `expires` DateTime('UTC') COMMENT 'One in each month is kept, and the others for 30 days',
    `row_version` UInt64
)
ENGINE = ReplacingMergeTree(row_version)
PARTITION BY toYYYYMM(day)
ORDER BY (day, probe_cc)
TTL expires
SETTINGS index_granularity = 1
COMMENT 'What the model remembers of each country, so that a run need not begin at its first day. It is a cache';

CREATE TABLE IF NOT EXISTS detector_overrides
(
    `since` DateTime('UTC') COMMENT 'The first day to which they apply',
    `until` DateTime('UTC') COMMENT 'The first to which they do not',
    `thresholds` Map(String, Float64) COMMENT 'Those that differ from the defaults',
    `row_version` UInt64
)
ENGINE = ReplacingMergeTree
ORDER BY row_version
SETTINGS index_granularity = 8192
COMMENT 'The thresholds that operators have chosen. For each day, the latest row that covers it holds. It cannot be rebuilt';

CREATE TABLE IF NOT EXISTS event_detector_blocks
(
    `probe_cc` LowCardinality(String),
    `day` DateTime('UTC'),
    `block_id` String,
    `event_id` String,
    `kind` LowCardinality(String),
    `target` String COMMENT 'Empty for a shutdown',
    `input` String,
    `probe_asn` UInt32,
    `service` String,
    `failure` LowCardinality(String) COMMENT 'blocked, slow, refused or silent',
    `symptom` LowCardinality(String) COMMENT 'The family of mechanisms from which its dates come',
    `layers` Array(LowCardinality(String)),
    `resolvers` Array(UInt32) COMMENT 'For a block in DNS, the resolvers that it reaches; empty for all',
    `software_version` LowCardinality(String) COMMENT 'For a defect of the probe, the release that it reaches; empty for all',
    `address` String COMMENT 'The address or provider that is blocked, if the target is collateral',
    `has_onset` Bool,
    `is_national` Bool COMMENT 'A shutdown that was found in the whole country',
    `starts` Array(UInt32) COMMENT 'Of each interval, in Unix seconds',
    `ends` Array(UInt32) COMMENT 'The same; one fewer while it is open',
    `event_started_at` DateTime('UTC'),
    `detected_at` DateTime('UTC'),
    `last_detected_at` DateTime('UTC') COMMENT 'When its latest interval was declared',
    `end_detected_at` Nullable(DateTime('UTC')),
    `evidence` Float32 COMMENT 'The log likelihood ratio at which it was declared',
    `n_expected` UInt32 COMMENT 'For a shutdown, the expected number of sessions',
    `n_seen` UInt32 COMMENT 'For a shutdown, the observed number of sessions',
    `is_withdrawn` Bool COMMENT 'It did not hold up',
    `is_shutdown` Bool MATERIALIZED failure = 'silent',
    `row_version` UInt64,
    `is_deleted` UInt8,
    `is_new` Bool COMMENT 'It is standing, and was first seen after its country had been measured for a week',
    `scopes` Array(Tuple(
        kind String,
        scope String,
        score Float32)) COMMENT 'The hypotheses that were weighed when its latest interval was declared, the best first'
)
ENGINE = ReplacingMergeTree(row_version, is_deleted)
ORDER BY (probe_cc, day, block_id)
SETTINGS index_granularity = 8192
COMMENT 'Each block as it stood at the end of each day on which it changed. The latest rows before a day are its checkpoint';

CREATE TABLE IF NOT EXISTS event_detector_changepoints
(
    `probe_asn` UInt32 COMMENT 'Zero where networks are pooled',
    `probe_cc` LowCardinality(String),
    `domain` String COMMENT 'A target or a site; empty for a shutdown',
    `ts` DateTime64(3, 'UTC') COMMENT 'The start of the hour in which the detector fired',
    `count_isp_resolver` Nullable(UInt32),
    `count_other_resolver` Nullable(UInt32),
    `count` Nullable(UInt32) COMMENT 'The votes of that hour',
    `dns_isp_blocked` Nullable(Float32) COMMENT 'The share of those votes that were blocked at this layer, as for the next four',
    `dns_other_blocked` Nullable(Float32),
    `tcp_blocked` Nullable(Float32),
    `tls_blocked` Nullable(Float32),
    `http_blocked` Nullable(Float32),
    `change_dir` Nullable(Int8) COMMENT '1 for more blocking and -1 for less',
    `s_pos` Nullable(Float32),
    `s_neg` Nullable(Float32),
    `current_state` LowCardinality(String) COMMENT 'ok or blk, before the change',
    `h` Nullable(Float32),
    `block_type` LowCardinality(String) COMMENT 'The name of one of the five shares, or shutdown',
    `scope` LowCardinality(String),
    `changed_at` DateTime('UTC') COMMENT 'The estimated time of the change',
    `witness` String COMMENT 'The uid of the first measurement after it',
    `day` DateTime('UTC') DEFAULT toStartOfDay(ts),
    `row_version` UInt64,
    `is_deleted` UInt8
)
ENGINE = ReplacingMergeTree(row_version, is_deleted)
ORDER BY (day, probe_cc, domain, probe_asn, scope, block_type, ts, changed_at)
SETTINGS index_granularity = 8192
COMMENT 'Each declared start and end of blocking in a series, by layer';

CREATE TABLE IF NOT EXISTS event_detector_cusums
(
    `probe_asn` UInt32 COMMENT 'Zero where networks are pooled',
    `probe_cc` LowCardinality(String),
    `domain` String,
    `ts` DateTime64(3, 'UTC') COMMENT 'The last hour in which the series had a vote',
    `dns_isp_blocked_current_state` LowCardinality(String),
    `dns_isp_blocked_s_pos` Nullable(Float64),
    `dns_isp_blocked_s_neg` Nullable(Float64),
    `dns_isp_blocked_last_change` Int8,
    `dns_isp_blocked_last_ts` Nullable(DateTime64(3, 'UTC')),
    `dns_other_blocked_current_state` LowCardinality(String),
    `dns_other_blocked_s_pos` Nullable(Float64),
    `dns_other_blocked_s_neg` Nullable(Float64),
    `dns_other_blocked_last_change` Int8,
    `dns_other_blocked_last_ts` Nullable(DateTime64(3, 'UTC')),
    `tcp_blocked_current_state` LowCardinality(String),
    `tcp_blocked_s_pos` Nullable(Float64),
    `tcp_blocked_s_neg` Nullable(Float64),
    `tcp_blocked_last_change` Int8,
    `tcp_blocked_last_ts` Nullable(DateTime64(3, 'UTC')),
    `tls_blocked_current_state` LowCardinality(String),
    `tls_blocked_s_pos` Nullable(Float64),
    `tls_blocked_s_neg` Nullable(Float64),
    `tls_blocked_last_change` Int8,
    `tls_blocked_last_ts` Nullable(DateTime64(3, 'UTC')),
    `http_blocked_current_state` LowCardinality(String),
    `http_blocked_s_pos` Nullable(Float64),
    `http_blocked_s_neg` Nullable(Float64),
    `http_blocked_last_change` Int8,
    `http_blocked_last_ts` Nullable(DateTime64(3, 'UTC')),
    `is_blocked` Bool,
    `day` DateTime('UTC') DEFAULT toStartOfDay(ts),
    `row_version` UInt64,
    `is_deleted` UInt8
)
ENGINE = ReplacingMergeTree(row_version, is_deleted)
ORDER BY (day, probe_cc, domain, probe_asn)
SETTINGS index_granularity = 8192
COMMENT 'Each series that is blocked at the end of a day, or ceased to be during it. Detection never reads this';

CREATE TABLE IF NOT EXISTS event_detector_episodes
(
    `day` DateTime('UTC') COMMENT 'The last day of the window that gave this row',
    `probe_cc` LowCardinality(String),
    `scope` LowCardinality(String) COMMENT 'network, country (networks pooled), site (hostnames too), or refusal (as country, for refusals by the server)',
    `subject` String COMMENT 'A target or a site; empty for the volume of measurements',
    `site` String,
    `probe_asn` UInt32 COMMENT 'Zero where networks are pooled',
    `started_at` DateTime('UTC'),
    `has_onset` Bool COMMENT 'False if it was there when the series was first seen in the window',
    `kind` LowCardinality(String) COMMENT 'As in events, or unconfirmed: too weak to list, but its end counts',
    `last_clear_at` Nullable(DateTime('UTC')) COMMENT 'The last hour before the onset in which it was seen to work',
    `detected_at` DateTime('UTC'),
    `last_seen_at` DateTime('UTC'),
    `ended_at` Nullable(DateTime('UTC')),
    `end_detected_at` Nullable(DateTime('UTC')),
    `targets` Array(String),
    `asns` Array(UInt32),
    `layers` Array(LowCardinality(String)),
    `mechanisms` Array(LowCardinality(String)),
    `n_observers` UInt32 COMMENT 'Distinct observers that saw it blocked; for a shutdown, the sessions that are missing',
    `share_before` Float32 COMMENT 'Of votes that were blocked, on these networks',
    `share_during` Float32 COMMENT 'The same; for a shutdown, of the expected sessions that are missing',
    `evidence` Float32 COMMENT 'The log likelihood ratio at which it was declared',
    `witness_before` String,
    `witness_during` String,
    `witness_after` String,
    `row_version` UInt64,
    `is_deleted` UInt8
)
ENGINE = ReplacingMergeTree(row_version, is_deleted)
ORDER BY (day, probe_cc, scope, subject, probe_asn, started_at, has_onset)
SETTINGS index_granularity = 8192
COMMENT 'Episodes from a detector that has been replaced. They are kept and backed up, but no longer written or read';

CREATE TABLE IF NOT EXISTS event_detector_weighings
(
    `probe_cc` LowCardinality(String),
    `target` String CODEC(ZSTD(1)),
    `hour` DateTime('UTC') COMMENT 'The target failed in this hour, and was weighed at its end',
    `kind` LowCardinality(String) COMMENT 'The kind of event that explained the failures best, or chance',
    `symptom` LowCardinality(String),
    `asns` Array(UInt32) COMMENT 'The networks on which the target took part',
    `onset` DateTime('UTC') COMMENT 'The first failure of the scope that was weighed',
    `baseline` Float32 COMMENT 'The share of votes that were expected to show the symptom by chance',
    `evidence` Float32 COMMENT 'The log-likelihood ratio of a block against the baseline',
    `threshold` Float32 COMMENT 'The evidence that a block needed',
    `scopes` Array(Tuple(
        kind String,
        scope String,
        score Float32)) COMMENT 'The block and its rivals, each with its evidence less its cost, the best first' CODEC(ZSTD(1)),
    `day` DateTime('UTC'),
    `row_version` UInt64,
    `is_deleted` UInt8
)
ENGINE = ReplacingMergeTree(row_version, is_deleted)
PARTITION BY toYYYYMM(day)
ORDER BY (probe_cc, day, target, hour)
SETTINGS index_granularity = 8192
COMMENT 'What detection made of each target in each hour with failures that no settled block explains. `oonipipe why` reads it';

CREATE TABLE IF NOT EXISTS event_marks
(
    `event_id` String,
    `mark` LowCardinality(String) COMMENT 'confirmed, false or unsure; empty takes a mark back',
    `note` String COMMENT 'It is public',
    `marked_at` DateTime64(6, 'UTC') DEFAULT now64(6),
    `kind` LowCardinality(String) COMMENT 'This and the rest describe the event as it was, to find it after it has moved',
    `probe_cc` LowCardinality(String),
    `sites` Array(String),
    `asns` Array(UInt32),
    `started_at` DateTime('UTC'),
    `last_detected_at` DateTime('UTC'),
    `ended_at` Nullable(DateTime('UTC')),
    `author` String COMMENT 'Who made the mark; empty if not recorded. Only reviewers may read it',
    `private_note` String COMMENT 'Only reviewers may read it'
)
ENGINE = ReplacingMergeTree
ORDER BY (event_id, marked_at)
SETTINGS index_granularity = 8192
COMMENT 'Every mark that a reviewer has made on an event. It is append-only, and cannot be rebuilt';

CREATE TABLE IF NOT EXISTS exclusions
(
    `exclusion_id` String,
    `subject` Enum8('object' = 1, 'probe' = 2, 'release' = 3, 'network' = 4),
    `value` String COMMENT 'The key; the probe id, else the session; the version, after the software and a slash if only one is meant; the AS number',
    `probe_cc` LowCardinality(String) COMMENT 'Empty for all countries',
    `since` DateTime('UTC') COMMENT 'With until, the half-open range of start times',
    `until` DateTime('UTC'),
    `measurement_ids` Array(String) COMMENT 'Those of an object, so that it holds after a rebuild too' CODEC(ZSTD(1)),
    `reason` String,
    `excluded_at` DateTime('UTC'),
    `withdrawn_at` Nullable(DateTime('UTC')) COMMENT 'When it was taken back',
    `row_version` UInt64,
    `start_hours` Array(UInt32) COMMENT 'The hours in which it covered anything when it was made or taken back, which that made stale' CODEC(ZSTD(1))
)
ENGINE = ReplacingMergeTree(row_version)
ORDER BY exclusion_id
SETTINGS index_granularity = 8192
COMMENT 'The measurements that an operator has set aside, which are in no vote, control or figure. It cannot be rebuilt';

CREATE TABLE IF NOT EXISTS faulty_measurements
(
    `ts` DateTime64(3, 'UTC') COMMENT 'When the measurement, or the last of the burst, arrived',
    `type` LowCardinality(String) COMMENT 'volume, time_inconsistency_future or time_inconsistency_past',
    `uid` UUID COMMENT 'Derived from the fault, so that a rerun adds no row',
    `probe_cc` LowCardinality(String),
    `probe_asn` UInt32,
    `details` String COMMENT 'JSON',
    `start_hour` DateTime('UTC'),
    `measurement_ids` Array(String) COMMENT 'The measurements that have the fault',
    `is_excluded` UInt8 COMMENT 'Whether detection leaves them out. A late upload is recorded but is no fault',
    `row_version` UInt64,
    `is_deleted` UInt8
)
ENGINE = ReplacingMergeTree(row_version, is_deleted)
ORDER BY (start_hour, uid)
SETTINGS index_granularity = 8192
COMMENT 'Bursts of measurements, and clocks that disagree with the time of arrival';

CREATE TABLE IF NOT EXISTS fingerprints_dns_snapshots
(
    `snapshot_id` LowCardinality(String),
    `name` String,
    `scope` LowCardinality(String),
    `other_names` String,
    `location_found` String,
    `pattern_type` LowCardinality(String),
    `pattern` String,
    `confidence_no_fp` UInt8,
    `expected_countries` String,
    `source` String,
    `exp_url` String,
    `notes` String
)
ENGINE = ReplacingMergeTree
ORDER BY (snapshot_id, name)
SETTINGS index_granularity = 8192
COMMENT 'The rows of every snapshot of fingerprints_dns';

CREATE TABLE IF NOT EXISTS fingerprints_http_snapshots
(
    `snapshot_id` LowCardinality(String),
    `name` String,
    `scope` LowCardinality(String),
    `other_names` String,
    `location_found` String,
    `pattern_type` LowCardinality(String),
    `pattern` String,
    `confidence_no_fp` UInt8,
    `expected_countries` String,
    `source` String,
    `exp_url` String,
    `notes` String
)
ENGINE = ReplacingMergeTree
ORDER BY (snapshot_id, name)
SETTINGS index_granularity = 8192
COMMENT 'The rows of every snapshot of fingerprints_http';

CREATE TABLE IF NOT EXISTS folded_blocks
(
    `block_id` String COMMENT 'A function of the data alone',
    `event_id` String,
    `kind` LowCardinality(String) COMMENT 'As in events',
    `probe_cc` LowCardinality(String),
    `probe_asn` UInt32,
    `target` String COMMENT 'Empty for a shutdown',
    `site` String,
    `service` String COMMENT 'One name for an app and its sites',
    `input` String COMMENT 'The URL if only that page is blocked, else empty',
    `categories` Array(String),
    `started_at` DateTime('UTC') COMMENT 'The estimated onset; without has_onset, when it was first seen',
    `has_onset` Bool COMMENT 'Whether the target was seen to work on this network before',
    `ended_at` Nullable(DateTime('UTC')) COMMENT 'Null until access is seen again',
    `interval_starts` Array(DateTime('UTC')) COMMENT 'Several if it recurred',
    `interval_ends` Array(DateTime('UTC')) COMMENT 'One fewer while it lasts',
    `detected_at` DateTime('UTC'),
    `last_detected_at` DateTime('UTC') COMMENT 'When its latest interval was declared',
    `end_detected_at` Nullable(DateTime('UTC')),
    `last_blocked_at` DateTime('UTC') COMMENT 'The last vote that showed it',
    `last_measured_at` DateTime('UTC') COMMENT 'The last vote on this target and network, up to when the end was declared',
    `mechanism` LowCardinality(String) COMMENT 'The commonest among its own failed measurements',
    `layers` Array(String),
    `n_measurements` UInt64 COMMENT 'Rows of tier 2 from started_at to ended_at that are not set aside; for a shutdown, the sessions that were due',
    `n_blocked` UInt64 COMMENT 'Of those, the ones that are blocked, likely_blocked or impaired',
    `n_failed` UInt64 COMMENT 'As n_blocked; but the slow ones if it is throttled, the refused ones in a refusal, the missing ones in a shutdown',
    `n_observers` UInt32 COMMENT 'Distinct observers of those failures',
    `n_before` UInt64 COMMENT 'Rows of tier 2 in the 30 days before started_at',
    `n_failed_before` UInt64,
    `witness_before` String COMMENT 'The uid of the last measurement that worked before it',
    `witness_during` String COMMENT 'Of the first that shows its mechanism',
    `witness_after` String COMMENT 'Of the first that worked again',
    `is_national` Bool COMMENT 'A shutdown that was found in the whole country',
    `day` DateTime('UTC') COMMENT 'Of its latest row in event_detector_blocks',
    `row_version` UInt64,
    `is_deleted` UInt8,
    `cause` String COMMENT 'The address, prefix or AS that is blocked, if the target is collateral',
    `software_version` LowCardinality(String) COMMENT 'For a defect of the probe, the release that has it',
    `is_new` Bool COMMENT 'It is standing, and was first seen after its country had been measured for a week',
    `scopes` Array(Tuple(
        kind String,
        scope String,
        score Float32)) COMMENT 'The hypotheses that were weighed when its latest interval was declared, the best first',
    `failure` LowCardinality(String) DEFAULT multiIf(kind = 'shutdown', 'silent', kind = 'server_refusal', 'refused', mechanism = 'throttle', 'slow', 'blocked') COMMENT 'What it counts as a failure: blocked, slow, refused or silent',
    `is_in_dns` Bool DEFAULT has(layers, 'dns') COMMENT 'Whether failures in DNS are its own',
    `resolvers` Array(UInt32) COMMENT 'For a block in DNS, the ASes of the resolvers that show it. Empty for all',
    `n_own_observers` UInt32 DEFAULT n_observers COMMENT 'Distinct observers of n_own',
    `address` String COMMENT 'Where witness_during tried the target, unless it failed in DNS',
    `provider` String COMMENT 'The AS of that address, or else its prefix',
    `sample_digest` String COMMENT 'Names the measurements from which titles, issuers, fingerprints and products were read',
    `n_own` UInt64 DEFAULT n_failed COMMENT 'Of n_failed, those by its own method: not in DNS unless it is, and then only through its resolvers',
    `n_own_before` UInt64 DEFAULT n_failed_before COMMENT 'The same of n_failed_before',
    `n_sessions` UInt32 COMMENT 'The observers of n_own that sent no probe id. Several may be one person',
    `n_isp_resolver` UInt64 COMMENT 'For a block in DNS, its measurements through a resolver in the AS of the probe',
    `n_isp_resolver_failed` UInt64 COMMENT 'Of those, the ones that failed in DNS',
    `n_other_resolver` UInt64 COMMENT 'The same for resolvers in another AS',
    `n_other_resolver_failed` UInt64,
    `dns_scope` LowCardinality(String) COMMENT 'Whose lookups fail: isp_resolver, other_resolvers or all_resolvers. Empty if the counts cannot tell',
    `forged_addresses` Array(String) COMMENT 'The usual false answers of DNS, the commonest first',
    `blockpage_titles` Array(String) COMMENT 'With [site] in place of the hostname',
    `certificate_issuers` Array(String) COMMENT 'Of the certificate that was shown in place of the real one; its SHA-256 if it names none',
    `fingerprints` Array(String) COMMENT 'The names of those that matched',
    `products` Array(String) COMMENT 'The filtering products that a fingerprint or an issuer names',
    `rhythm_hours` Array(UInt8) COMMENT 'If it keeps a schedule, the UTC hours of the day in which it is in force',
    `rhythm_days` Array(UInt8) COMMENT 'The same for the UTC days of the week; Monday is 1',
    `rhythm_counts` Array(UInt64) COMMENT 'Own failures and measurements within the schedule, then outside it'
)
ENGINE = ReplacingMergeTree(row_version, is_deleted)
ORDER BY (probe_cc, block_id)
SETTINGS index_granularity = 8192
COMMENT 'One target on one network, from its onset to its end, as the roll-up writes it. Read it through the view blocks';

CREATE TABLE IF NOT EXISTS folded_events
(
    `event_id` String COMMENT 'A function of the data alone',
    `kind` LowCardinality(String) COMMENT 'blocking, shutdown, standing, or one of the kinds that something else explains',
    `probe_cc` LowCardinality(String),
    `targets` Array(String),
    `asns` Array(UInt32),
    `layers` Array(String),
    `started_at` DateTime('UTC') COMMENT 'The estimated onset; for a standing block, when it was first seen',
    `detected_at` DateTime('UTC') COMMENT 'The end of the first hour of data with which it is declared',
    `ended_at` Nullable(DateTime('UTC')),
    `status` LowCardinality(String) COMMENT 'ongoing, ended or retracted',
    `end_detected_at` Nullable(DateTime('UTC')),
    `last_detected_at` DateTime('UTC') COMMENT 'When the latest of its blocks, or of their intervals, was declared',
    `is_national` Bool COMMENT 'A shutdown of the whole country, or a block on three networks or more',
    `sites` Array(String),
    `mechanisms` Array(String),
    `categories` Array(String) COMMENT 'The codes of its targets in the global test list and in that of the country',
    `confidence` LowCardinality(String) COMMENT 'high or medium; low for what is only suspected',
    `n_observers` UInt32 COMMENT 'Distinct observers of n_own, over all its blocks; for a shutdown, the sessions that are missing',
    `share_before` Float32 COMMENT 'n_failed_before over n_before',
    `share_during` Float32 COMMENT 'n_failed over n_measurements',
    `witnesses_before` Array(String) COMMENT 'Uids of measurements that worked just before the onset',
    `witnesses_during` Array(String) COMMENT 'Uids of the first that were blocked',
    `witnesses_after` Array(String) COMMENT 'Uids of the first that worked again',
    `digest` String,
    `row_version` UInt64,
    `is_deleted` UInt8,
    `n_blocks` UInt32 COMMENT 'Its rows in blocks. Zero if it was stored without blocks and its day has not been detected again',
    `n_intervals` UInt32 COMMENT 'The most that one of its blocks has had; more than one if it recurs',
    `n_measurements` UInt64 COMMENT 'The sum over its blocks, as are the next three',
    `n_failed` UInt64,
    `n_before` UInt64,
    `n_failed_before` UInt64,
    `last_blocked_at` DateTime('UTC') DEFAULT last_detected_at,
    `last_measured_at` DateTime('UTC') DEFAULT last_detected_at,
    `freed_sites` Array(String) COMMENT 'Those of its sites that work again',
    `inputs` Array(String) COMMENT 'The blocked pages, if it is only of single pages',
    `causes` Array(String) COMMENT 'The address, prefix or AS that is blocked, if its sites are collateral',
    `is_new` Bool COMMENT 'It is standing, and was first seen after its country had been measured for a week',
    `subjects` Array(String) DEFAULT if(empty(inputs), sites, inputs) COMMENT 'Its apps, hostnames or single pages, the best known first, without inferred_sites',
    `inferred_sites` Array(String) COMMENT 'Sites whose own failures show no block, and that are named because they failed with the others',
    `hosts` Array(String) COMMENT 'Its causes, or else the address or provider that nearly all of its sites share',
    `hosted_sites` Array(String) COMMENT 'Its sites that are at one of hosts',
    `main_categories` Array(String) COMMENT 'The two commonest categories among its sites that are not inferred, if they have several',
    `main_category_counts` Array(UInt32) COMMENT 'Those sites in each',
    `freed_at` Array(DateTime('UTC')) COMMENT 'When each of freed_sites worked again',
    `late_sites` Array(String) COMMENT 'Its sites that were blocked at least 12 hours after its onset, the earliest first',
    `late_at` Array(DateTime('UTC')) COMMENT 'The onset of each',
    `software_versions` Array(String) COMMENT 'For a defect of the probe, the releases that have it',
    `rhythm_asns` Array(UInt32) COMMENT 'The networks whose measurements give the schedule',
    `n_own` UInt64 DEFAULT n_failed COMMENT 'Of n_failed, those by its own method: not in DNS unless it is, and then only through its resolvers',
    `n_own_before` UInt64 DEFAULT n_failed_before COMMENT 'The same of n_failed_before',
    `n_sessions` UInt32 COMMENT 'The observers of n_own that sent no probe id. Several may be one person',
    `n_isp_resolver` UInt64 COMMENT 'For a block in DNS, its measurements through a resolver in the AS of the probe',
    `n_isp_resolver_failed` UInt64 COMMENT 'Of those, the ones that failed in DNS',
    `n_other_resolver` UInt64 COMMENT 'The same for resolvers in another AS',
    `n_other_resolver_failed` UInt64,
    `dns_scope` LowCardinality(String) COMMENT 'Whose lookups fail: isp_resolver, other_resolvers or all_resolvers. Empty if the counts cannot tell',
    `forged_addresses` Array(String) COMMENT 'The usual false answers of DNS, the commonest first',
    `blockpage_titles` Array(String) COMMENT 'With [site] in place of the hostname',
    `certificate_issuers` Array(String) COMMENT 'Of the certificate that was shown in place of the real one; its SHA-256 if it names none',
    `fingerprints` Array(String) COMMENT 'The names of those that matched',
    `products` Array(String) COMMENT 'The filtering products that a fingerprint or an issuer names',
    `rhythm_hours` Array(UInt8) COMMENT 'If it keeps a schedule, the UTC hours of the day in which it is in force',
    `rhythm_days` Array(UInt8) COMMENT 'The same for the UTC days of the week; Monday is 1',
    `rhythm_counts` Array(UInt64) COMMENT 'Own failures and measurements within the schedule, then outside it'
)
ENGINE = ReplacingMergeTree(row_version, is_deleted)
ORDER BY event_id
SETTINGS index_granularity = 8192
COMMENT 'Events as the roll-up writes them. Read them through the view events';

CREATE TABLE IF NOT EXISTS former_events
(
    `event_id` String,
    `event` String COMMENT 'The event as it last was, in JSON',
    `row_version` UInt64
)
ENGINE = ReplacingMergeTree(row_version)
ORDER BY event_id
SETTINGS index_granularity = 8192
COMMENT 'The events that detection no longer finds under their id, so that a link to one still leads somewhere. It cannot be rebuilt';

CREATE TABLE IF NOT EXISTS imported_changepoints
(
    `probe_asn` UInt32,
    `probe_cc` LowCardinality(String),
    `domain` String,
    `ts` DateTime64(3, 'UTC'),
    `count_isp_resolver` Nullable(UInt32),
    `count_other_resolver` Nullable(UInt32),
    `count` Nullable(UInt32),
    `dns_isp_blocked` Nullable(Float32),
    `dns_other_blocked` Nullable(Float32),
    `tcp_blocked` Nullable(Float32),
    `tls_blocked` Nullable(Float32),
    `change_dir` Nullable(Int8),
    `s_pos` Nullable(Float32),
    `s_neg` Nullable(Float32),
    `current_state` LowCardinality(String),
    `h` Nullable(Float32),
    `block_type` LowCardinality(String)
)
ENGINE = ReplacingMergeTree
ORDER BY (ts, probe_cc, domain, probe_asn, block_type)
SETTINGS index_granularity = 8192
COMMENT 'The changepoints of OONI\'s detector, as imported. They are kept apart from ours, and make no event';

CREATE TABLE IF NOT EXISTS ledger_backups
(
    `name` String,
    `finished_at` DateTime('UTC'),
    `n_rows` UInt64
)
ENGINE = ReplacingMergeTree
ORDER BY name
SETTINGS index_granularity = 8192
COMMENT 'Each complete backup';

CREATE TABLE IF NOT EXISTS ledger_batches
(
    `plan_id` String,
    `batch` UInt16,
    `run_id` String,
    `round` UInt32,
    `arrival_hour` DateTime('UTC'),
    `object_key` String,
    `etag` String,
    `size` UInt64,
    `location` String COMMENT 'An absolute path, or s3://bucket/key',
    `planned_at` DateTime('UTC') DEFAULT now()
)
ENGINE = ReplacingMergeTree
ORDER BY (plan_id, batch, object_key, etag)
TTL planned_at + toIntervalDay(30)
SETTINGS index_granularity = 8192
COMMENT 'The objects of each batch of a plan, kept for longer than an execution can be redriven';

CREATE TABLE IF NOT EXISTS ledger_days
(
    `step` LowCardinality(String) COMMENT 'The value detect, or the value fold for the roll-up into blocks and events',
    `probe_cc` LowCardinality(String),
    `day` DateTime('UTC'),
    `status` Enum8('started' = 0, 'failed' = 1, 'done' = 2),
    `digest` String COMMENT 'Of the inputs, taken before they were read',
    `error` String,
    `n_blocks` UInt32 COMMENT 'The rows that it wrote to event_detector_blocks',
    `output` Int64 COMMENT 'A digest of its votes and its decisions. The sum over the days before names a checkpoint',
    `n_changepoints` UInt32 COMMENT 'The rows that it wrote to event_detector_changepoints',
    `row_version` UInt64,
    `sequence` UInt64 MATERIALIZED (row_version * 4) + toUInt8(status)
)
ENGINE = ReplacingMergeTree(sequence)
ORDER BY (step, probe_cc, day)
SETTINGS index_granularity = 8192
COMMENT 'The latest attempt of detection, and of the roll-up, on each country and day';

CREATE TABLE IF NOT EXISTS ledger_disk
(
    `host` String,
    `checked_at` DateTime('UTC'),
    `free_bytes` UInt64
)
ENGINE = ReplacingMergeTree
ORDER BY (host, checked_at)
TTL checked_at + toIntervalYear(1)
SETTINGS index_granularity = 8192
COMMENT 'The free space of each server at each scheduled health check, from which the day that it runs out is forecast';

CREATE TABLE IF NOT EXISTS ledger_hours
(
    `start_hour` DateTime('UTC'),
    `source_id` String COMMENT 'Names a key, an ETag and a filter',
    `arrival_hour` DateTime('UTC') COMMENT 'The earliest in which these measurements arrived',
    `n_measurements` UInt32,
    `digest` UInt64 COMMENT 'Changes whenever the rows that this read gave to this hour may have',
    `row_version` UInt64,
    `n_receipts` UInt32 COMMENT 'Its rows in ledger_receipts for this hour, once it has finished',
    `is_dropped` Bool COMMENT 'Whether retention has dropped the observations and receipts that this read gave to this hour'
)
ENGINE = ReplacingMergeTree(row_version)
ORDER BY (start_hour, source_id)
SETTINGS index_granularity = 8192
COMMENT 'Which reads touched which start hours: the inputs of tier 2';

CREATE TABLE IF NOT EXISTS ledger_imports
(
    `source_table` LowCardinality(String),
    `day` DateTime('UTC'),
    `source_database` LowCardinality(String),
    `n_rows` UInt64 COMMENT 'What the source held of that day. If it holds another number now, the day is copied again',
    `row_version` UInt64
)
ENGINE = ReplacingMergeTree(row_version)
ORDER BY (source_table, day, source_database)
SETTINGS index_granularity = 8192
COMMENT 'Each day of each of OONI\'s tables that has been imported';

CREATE TABLE IF NOT EXISTS ledger_ingests
(
    `arrival_hour` DateTime('UTC'),
    `object_key` String,
    `etag` String,
    `filter` String COMMENT 'The countries, tests and times to which the read was limited; empty for a whole read',
    `status` Enum8('done' = 1, 'damaged' = 2, 'filtered' = 3, 'failed' = 4),
    `error` String,
    `size` UInt64,
    `n_read` UInt32 COMMENT 'Entries found: the sum of the next four',
    `n_ingested` UInt32,
    `n_unsupported` UInt32,
    `n_filtered` UInt32,
    `n_rejected` UInt32,
    `n_observations` UInt32,
    `unsupported_tests` Map(String, UInt32),
    `start_hours` Array(DateTime('UTC')),
    `parser_version` UInt16,
    `snapshots` Array(String) COMMENT 'The reference snapshots used',
    `fingerprint_snapshots` Array(String) COMMENT 'Those of fingerprints; an empty id means that there was none',
    `row_version` UInt64,
    `read_id` String COMMENT 'Its name in ledger_receipts and ledger_hours; empty for a read that left no receipts',
    `empty_tests` Map(String, UInt32) COMMENT 'By test, the ingested measurements that gave no observation',
    `sha256` String COMMENT 'The checksum of a local file, whose ETag says only when it changed. Empty for an object in S3, or if not recorded'
)
ENGINE = ReplacingMergeTree(row_version)
ORDER BY (arrival_hour, object_key, etag, filter)
SETTINGS index_granularity = 8192
COMMENT 'The latest read of each content that a key has held';

CREATE TABLE IF NOT EXISTS ledger_lease
(
    `row_version` UInt64 COMMENT 'When, in microseconds'
)
ENGINE = ReplacingMergeTree(row_version)
ORDER BY tuple()
SETTINGS index_granularity = 8192
COMMENT 'When a deployed stack last wrote events or sent alerts. Nobody else does so for a day after';

CREATE TABLE IF NOT EXISTS ledger_listings
(
    `arrival_hour` DateTime('UTC'),
    `probe_cc` LowCardinality(String) COMMENT 'Empty for all countries',
    `test_name` LowCardinality(String) COMMENT 'Empty for all tests'
)
ENGINE = ReplacingMergeTree
ORDER BY (arrival_hour, probe_cc, test_name)
SETTINGS index_granularity = 8192
COMMENT 'What was listed in full after its uploads had ended. Only here does silence mean that nothing was measured';

CREATE TABLE IF NOT EXISTS ledger_objects
(
    `arrival_hour` DateTime('UTC') COMMENT 'From the key; zero if the key does not tell',
    `object_key` String,
    `etag` String,
    `size` UInt64,
    `probe_cc` LowCardinality(String) COMMENT 'From the key; empty if the key does not tell',
    `test_name` LowCardinality(String),
    `row_version` UInt64,
    `location` String COMMENT 'An absolute path, or s3://bucket/key. Empty if not recorded'
)
ENGINE = ReplacingMergeTree(row_version)
ORDER BY (arrival_hour, object_key)
SETTINGS index_granularity = 8192
COMMENT 'Each object that is to be read, as it was last listed';

CREATE TABLE IF NOT EXISTS ledger_receipts
(
    `arrival_hour` DateTime('UTC') COMMENT 'From the key; zero if the key does not tell' CODEC(ZSTD(1)),
    `read_id` String COMMENT 'Names a key, an ETag and a filter' CODEC(ZSTD(1)),
    `entry` UInt32 COMMENT 'Its place in the object, from 1' CODEC(Delta(4), ZSTD(1)),
    `measurement_start_time` DateTime64(3, 'UTC') CODEC(Delta(8), ZSTD(1)),
    `measurement_id` String CODEC(ZSTD(1)),
    `n_web` UInt32 COMMENT 'Its rows in obs_web' CODEC(ZSTD(1)),
    `n_control` UInt32 COMMENT 'Its rows in obs_web_ctrl' CODEC(ZSTD(1)),
    `n_middlebox` UInt32 COMMENT 'Its rows in obs_http_middlebox' CODEC(ZSTD(1)),
    `read_version` UInt64 CODEC(ZSTD(1))
)
ENGINE = ReplacingMergeTree(read_version)
ORDER BY (arrival_hour, read_id, entry)
SETTINGS index_granularity = 8192
COMMENT 'How many rows each entry of an object gave, which verify compares with the tables. Totals would not be enough, since copies of a measurement share their rows';

CREATE TABLE IF NOT EXISTS ledger_repairs
(
    `row_version` UInt64 COMMENT 'When, in microseconds',
    `detached` String COMMENT 'A digest of the parts that were detached then, if it checked every day',
    `losses` String COMMENT 'In words. Empty if nothing was lost'
)
ENGINE = ReplacingMergeTree
ORDER BY row_version
SETTINGS index_granularity = 8192
COMMENT 'Each run of `verify` that made stale what it found';

CREATE TABLE IF NOT EXISTS ledger_restores
(
    `name` String
)
ENGINE = ReplacingMergeTree
ORDER BY name
SETTINGS index_granularity = 8192
COMMENT 'The backups that were restored here, or that an operator passed over by naming another';

CREATE TABLE IF NOT EXISTS ledger_schedule
(
    `arrival_hour` DateTime('UTC')
)
ENGINE = ReplacingMergeTree
ORDER BY arrival_hour
SETTINGS index_granularity = 8192
COMMENT 'The hours for which the schedule fired. From the first of them on, a missed hour is caught up';

CREATE TABLE IF NOT EXISTS ledger_steps
(
    `step` LowCardinality(String),
    `unit` DateTime('UTC') COMMENT 'The start of the hour or day',
    `status` Enum8('started' = 0, 'failed' = 1, 'done' = 2),
    `digest` String COMMENT 'Of the inputs, taken before they were read',
    `error` String,
    `row_version` UInt64,
    `sequence` UInt64 MATERIALIZED (row_version * 4) + toUInt8(status)
)
ENGINE = ReplacingMergeTree(sequence)
ORDER BY (step, unit)
SETTINGS index_granularity = 8192
COMMENT 'The latest attempt of each step on each hour or day';

CREATE TABLE IF NOT EXISTS ledger_votes
(
    `hour` DateTime('UTC'),
    `digest` String COMMENT 'A hash of the inputs, taken before they were read; empty while the votes of the hour are being built',
    `n_votes` UInt32,
    `n_sources` UInt32,
    `sources_digest` UInt64,
    `countries` Array(LowCardinality(String)),
    `counts` Array(UInt32) COMMENT 'The votes of each of those countries',
    `digests` Array(UInt64) COMMENT 'Of the votes of each',
    `row_version` UInt64,
    `error` String COMMENT 'Why the last attempt failed'
)
ENGINE = ReplacingMergeTree(row_version)
ORDER BY hour
SETTINGS index_granularity = 8192
COMMENT 'The hours whose votes were built, and the result of each attempt';

CREATE TABLE IF NOT EXISTS measurement_uids
(
    `measurement_uid` String CODEC(ZSTD(9)),
    `measurement_id` String CODEC(ZSTD(6)),
    `measurement_start_time` DateTime64(3, 'UTC') CODEC(Delta(8), ZSTD(6)),
    `arrival_time` DateTime('UTC') COMMENT 'When the copy with this uid arrived. Zero if not recorded' CODEC(ZSTD(1)),
    `is_collectors_uid` UInt8 COMMENT 'Whether it named the post, and was not merely written inside a measurement' CODEC(ZSTD(1))
)
ENGINE = ReplacingMergeTree
ORDER BY (measurement_uid, measurement_id)
SETTINGS index_granularity = 8192
COMMENT 'Every uid under which a measurement has been seen';

CREATE TABLE IF NOT EXISTS measurements
(
    `measurement_uid` String CODEC(ZSTD(9)),
    `measurement_start_time` DateTime64(3, 'UTC') CODEC(Delta(8), ZSTD(6)),
    `report_id` String CODEC(ZSTD(6)),
    `input` Nullable(String) CODEC(ZSTD(9)),
    `test_name` String CODEC(ZSTD(6)),
    `test_version` String CODEC(ZSTD(6)),
    `software_name` String CODEC(ZSTD(6)),
    `software_version` String CODEC(ZSTD(6)),
    `engine_version` String CODEC(ZSTD(6)),
    `platform` String CODEC(ZSTD(6)),
    `architecture` String CODEC(ZSTD(6)),
    `probe_cc` String CODEC(ZSTD(6)),
    `probe_asn` UInt32 CODEC(ZSTD(6)),
    `probe_id` FixedString(64) CODEC(ZSTD(6)),
    `session_id` String CODEC(ZSTD(6)),
    `is_supported` UInt8 COMMENT 'Whether its test gives observations' CODEC(ZSTD(6)),
    `arrival_precision` Enum8('instant' = 1, 'hour' = 2, 'day' = 3, 'unknown' = 4) COMMENT 'Whether arrival_time comes from a uid, from the hour or day in the key, or else from the start time' CODEC(ZSTD(6)),
    `control_failure` Nullable(String) CODEC(ZSTD(6)),
    `measurement_id` String COMMENT 'From the content: the same for every copy' CODEC(ZSTD(6)),
    `arrival_time` DateTime('UTC') CODEC(ZSTD(6)),
    `source` String EPHEMERAL COMMENT 'Only inserted, to fill source_id',
    `source_id` String MATERIALIZED source COMMENT 'Names the key and ETag that gave the row; SELECT * leaves it out' CODEC(ZSTD(6)),
    `row_version` UInt128 COMMENT 'Ranks the copy first, then the read' CODEC(ZSTD(6)),
    `is_deleted` UInt8 CODEC(ZSTD(6)),
    `test_start_time` DateTime('UTC') DEFAULT toDateTime(measurement_start_time) COMMENT 'The start of its run. If that was not recorded, the start of the measurement' CODEC(Delta(4), ZSTD(1)),
    `claimed_start_time` Nullable(DateTime64(3, 'UTC')) COMMENT 'A start that cannot be true beside its arrival. measurement_start_time is then the hour of arrival' CODEC(ZSTD(1)),
    `is_verified` String COMMENT 'What the collector said of the credential of the upload: t, f or u. Empty if it said nothing' CODEC(ZSTD(1)),
    INDEX by_report report_id TYPE bloom_filter(0.001) GRANULARITY 1
)
ENGINE = ReplacingMergeTree(row_version, is_deleted)
PARTITION BY toYYYYMM(measurement_start_time)
ORDER BY (measurement_start_time, measurement_id)
SETTINGS index_granularity = 8192, min_parts_to_merge_at_once = 12
COMMENT 'Each distinct measurement, of any test';

CREATE TABLE IF NOT EXISTS month_counts
(
    `month` DateTime('UTC'),
    `countries` Array(LowCardinality(String)) COMMENT 'This and the next four have an entry for each network of each country',
    `asns` Array(UInt32),
    `counts` Array(UInt64),
    `first_days` Array(UInt32),
    `last_judged_days` Array(UInt32) COMMENT 'Zero if none of its measurements has a verdict',
    `domains` Array(UInt64) COMMENT 'The cityHash64 of each hostname that was measured, with its count in the next. Hashes add up far faster than names',
    `domain_counts` Array(UInt64),
    `set_aside` UInt64 COMMENT 'A digest of the flags and exclusions under which it was counted',
    `row_version` UInt64 COMMENT 'From before the month was read. The row holds until the ledger has a later write to one of its hours'
)
ENGINE = ReplacingMergeTree(row_version)
ORDER BY month
SETTINGS index_granularity = 8192
COMMENT 'The totals of each busy month that is over. It is a cache: emptying it changes no reply';

CREATE TABLE IF NOT EXISTS netinfo_snapshots
(
    `snapshot_id` LowCardinality(String),
    `chunk` UInt32,
    `data` String COMMENT 'A piece of the gzipped MaxMind database, in base64' CODEC(ZSTD(1))
)
ENGINE = ReplacingMergeTree
ORDER BY (snapshot_id, chunk)
SETTINGS index_granularity = 1
COMMENT 'The netinfo databases, kept here so that tier 1 needs no other source';

CREATE TABLE IF NOT EXISTS network_counts
(
    `probe_asn` UInt32,
    `month` DateTime('UTC'),
    `days` Array(UInt32) COMMENT 'This and the next five have an entry for each group of measurements' CODEC(ZSTD(1)),
    `countries` Array(LowCardinality(String)),
    `tests` Array(LowCardinality(String)),
    `verdicts` Array(LowCardinality(String)),
    `mechanisms` Array(LowCardinality(String)),
    `counts` Array(UInt32) CODEC(ZSTD(1)),
    `row_version` UInt64 COMMENT 'The row holds while that of its month in month_counts does, unless that one is later'
)
ENGINE = ReplacingMergeTree(row_version)
ORDER BY (probe_asn, month)
SETTINGS index_granularity = 256
COMMENT 'The measurements of one network in a month of month_counts, by day. It is a cache too, and is emptied only together with that table';

CREATE TABLE IF NOT EXISTS obs_http_middlebox
(
    `measurement_uid` String CODEC(ZSTD(9)),
    `input` Nullable(String) CODEC(ZSTD(9)),
    `report_id` String CODEC(ZSTD(6)),
    `ooni_run_link_id` String CODEC(ZSTD(6)),
    `measurement_start_time` DateTime64(3, 'UTC') CODEC(Delta(8), ZSTD(6)),
    `software_name` String CODEC(ZSTD(6)),
    `software_version` String CODEC(ZSTD(6)),
    `test_name` String CODEC(ZSTD(6)),
    `test_version` String CODEC(ZSTD(6)),
    `bucket_date` String CODEC(ZSTD(6)),
    `probe_asn` UInt32 CODEC(ZSTD(6)),
    `probe_cc` String CODEC(ZSTD(6)),
    `probe_as_org_name` String CODEC(ZSTD(6)),
    `probe_as_cc` String CODEC(ZSTD(6)),
    `probe_as_name` String CODEC(ZSTD(6)),
    `network_type` String CODEC(ZSTD(6)),
    `platform` String CODEC(ZSTD(6)),
    `origin` String CODEC(ZSTD(6)),
    `engine_name` String CODEC(ZSTD(6)),
    `engine_version` String CODEC(ZSTD(6)),
    `architecture` String CODEC(ZSTD(6)),
    `resolver_ip` String CODEC(ZSTD(6)),
    `resolver_asn` UInt32 CODEC(ZSTD(6)),
    `resolver_cc` String CODEC(ZSTD(6)),
    `resolver_as_org_name` String CODEC(ZSTD(6)),
    `resolver_as_cc` String CODEC(ZSTD(6)),
    `resolver_is_scrubbed` Int8 CODEC(ZSTD(6)),
    `resolver_asn_probe` UInt32 CODEC(ZSTD(6)),
    `resolver_as_org_name_probe` String CODEC(ZSTD(6)),
    `probe_id` FixedString(64) CODEC(ZSTD(6)),
    `observation_idx` Int32 CODEC(ZSTD(6)),
    `created_at` Nullable(DateTime64(3, 'UTC')) CODEC(ZSTD(6)),
    `hirl_sent_0` Nullable(String) CODEC(ZSTD(6)),
    `hirl_sent_1` Nullable(String) CODEC(ZSTD(6)),
    `hirl_sent_2` Nullable(String) CODEC(ZSTD(6)),
    `hirl_sent_3` Nullable(String) CODEC(ZSTD(6)),
    `hirl_sent_4` Nullable(String) CODEC(ZSTD(6)),
    `hirl_received_0` Nullable(String) CODEC(ZSTD(6)),
    `hirl_received_1` Nullable(String) CODEC(ZSTD(6)),
    `hirl_received_2` Nullable(String) CODEC(ZSTD(6)),
    `hirl_received_3` Nullable(String) CODEC(ZSTD(6)),
    `hirl_received_4` Nullable(String) CODEC(ZSTD(6)),
    `hirl_failure` Nullable(String) CODEC(ZSTD(6)),
    `hirl_success` Nullable(Int8) CODEC(ZSTD(6)),
    `hfm_diff` Nullable(String) CODEC(ZSTD(6)),
    `hfm_failure` Nullable(String) CODEC(ZSTD(6)),
    `hfm_success` Nullable(Int8) CODEC(ZSTD(6)),
    `measurement_id` String COMMENT 'From the content: the same for every copy' CODEC(ZSTD(6)),
    `arrival_time` DateTime('UTC') CODEC(ZSTD(6)),
    `session_id` String CODEC(ZSTD(6)),
    `row_version` UInt128 COMMENT 'Ranks the copy first, then the read' CODEC(ZSTD(6)),
    `is_deleted` UInt8 CODEC(ZSTD(6))
)
ENGINE = ReplacingMergeTree(row_version, is_deleted)
PARTITION BY toYYYYMM(measurement_start_time)
ORDER BY (measurement_start_time, measurement_id)
SETTINGS index_granularity = 8192
COMMENT 'One measurement of either middlebox test';

CREATE TABLE IF NOT EXISTS obs_web
(
    `measurement_uid` String CODEC(ZSTD(9)),
    `input` Nullable(String) CODEC(ZSTD(9)),
    `report_id` String CODEC(ZSTD(6)),
    `ooni_run_link_id` String CODEC(ZSTD(6)),
    `measurement_start_time` DateTime64(3, 'UTC') CODEC(Delta(8), ZSTD(6)),
    `software_name` String CODEC(ZSTD(6)),
    `software_version` String CODEC(ZSTD(6)),
    `test_name` String CODEC(ZSTD(6)),
    `test_version` String CODEC(ZSTD(6)),
    `bucket_date` String CODEC(ZSTD(6)),
    `probe_asn` UInt32 CODEC(ZSTD(6)),
    `probe_cc` String CODEC(ZSTD(6)),
    `probe_as_org_name` String CODEC(ZSTD(6)),
    `probe_as_cc` String CODEC(ZSTD(6)),
    `probe_as_name` String CODEC(ZSTD(6)),
    `network_type` String CODEC(ZSTD(6)),
    `platform` String CODEC(ZSTD(6)),
    `origin` String CODEC(ZSTD(6)),
    `engine_name` String CODEC(ZSTD(6)),
    `engine_version` String CODEC(ZSTD(6)),
    `architecture` String CODEC(ZSTD(6)),
    `resolver_ip` String CODEC(ZSTD(6)),
    `resolver_asn` UInt32 CODEC(ZSTD(6)),
    `resolver_cc` String CODEC(ZSTD(6)),
    `resolver_as_org_name` String CODEC(ZSTD(6)),
    `resolver_as_cc` String CODEC(ZSTD(6)),
    `resolver_is_scrubbed` Int8 CODEC(ZSTD(6)),
    `resolver_asn_probe` UInt32 CODEC(ZSTD(6)),
    `resolver_as_org_name_probe` String CODEC(ZSTD(6)),
    `probe_id` FixedString(64) CODEC(ZSTD(6)),
    `observation_idx` Int32 CODEC(ZSTD(6)),
    `created_at` Nullable(DateTime64(3, 'UTC')) CODEC(ZSTD(6)),
    `target_id` Nullable(String) CODEC(ZSTD(6)),
    `hostname` Nullable(String) CODEC(ZSTD(9)),
    `transaction_id` Nullable(Int32) CODEC(ZSTD(6)),
    `ip` Nullable(String) CODEC(ZSTD(9)),
    `port` Nullable(Int32) CODEC(ZSTD(6)),
    `ip_asn` Nullable(UInt32) CODEC(ZSTD(6)),
    `ip_as_org_name` Nullable(String) CODEC(ZSTD(9)),
    `ip_as_cc` Nullable(String) CODEC(ZSTD(6)),
    `ip_cc` Nullable(String) CODEC(ZSTD(6)),
    `ip_is_bogon` Nullable(Int8) CODEC(ZSTD(6)),
    `dns_query_type` Nullable(String) CODEC(ZSTD(6)),
    `dns_failure` Nullable(String) CODEC(ZSTD(6)),
    `dns_engine` Nullable(String) CODEC(ZSTD(6)),
    `dns_engine_resolver_address` Nullable(String) CODEC(ZSTD(6)),
    `dns_answer_type` Nullable(String) CODEC(ZSTD(6)),
    `dns_answer` Nullable(String) CODEC(ZSTD(9)),
    `dns_answer_asn` Nullable(UInt32) CODEC(ZSTD(6)),
    `dns_answer_as_org_name` Nullable(String) CODEC(ZSTD(9)),
    `dns_t` Nullable(Float64) CODEC(ZSTD(6)),
    `tcp_failure` Nullable(String) CODEC(ZSTD(6)),
    `tcp_success` Nullable(Int8) CODEC(ZSTD(6)),
    `tcp_t` Nullable(Float64) CODEC(ZSTD(6)),
    `tls_failure` Nullable(String) CODEC(ZSTD(6)),
    `tls_server_name` Nullable(String) CODEC(ZSTD(6)),
    `tls_outer_server_name` Nullable(String) CODEC(ZSTD(6)),
    `tls_echconfig` Nullable(String) CODEC(ZSTD(6)),
    `tls_version` Nullable(String) CODEC(ZSTD(6)),
    `tls_cipher_suite` Nullable(String) CODEC(ZSTD(6)),
    `tls_is_certificate_valid` Nullable(Int8) CODEC(ZSTD(6)),
    `tls_end_entity_certificate_fingerprint` Nullable(String) CODEC(ZSTD(6)),
    `tls_end_entity_certificate_subject` Nullable(String) CODEC(ZSTD(9)),
    `tls_end_entity_certificate_subject_common_name` Nullable(String) CODEC(ZSTD(9)),
    `tls_end_entity_certificate_issuer` Nullable(String) CODEC(ZSTD(9)),
    `tls_end_entity_certificate_issuer_common_name` Nullable(String) CODEC(ZSTD(6)),
    `tls_end_entity_certificate_san_list` Array(String) CODEC(ZSTD(9)),
    `tls_end_entity_certificate_not_valid_after` Nullable(DateTime64(3, 'UTC')) CODEC(ZSTD(6)),
    `tls_end_entity_certificate_not_valid_before` Nullable(DateTime64(3, 'UTC')) CODEC(ZSTD(6)),
    `tls_certificate_chain_length` Nullable(Int32) CODEC(ZSTD(6)),
    `tls_certificate_chain_fingerprints` Array(String) CODEC(ZSTD(6)),
    `tls_handshake_read_count` Nullable(Int32) CODEC(ZSTD(6)),
    `tls_handshake_write_count` Nullable(Int32) CODEC(ZSTD(6)),
    `tls_handshake_read_bytes` Nullable(Float64) CODEC(ZSTD(6)),
    `tls_handshake_write_bytes` Nullable(Float64) CODEC(ZSTD(6)),
    `tls_handshake_last_operation` Nullable(String) CODEC(ZSTD(6)),
    `tls_handshake_time` Nullable(Float64) CODEC(ZSTD(6)),
    `tls_t` Nullable(Float64) CODEC(ZSTD(6)),
    `http_request_url` Nullable(String) CODEC(ZSTD(9)),
    `http_network` Nullable(String) CODEC(ZSTD(6)),
    `http_alpn` Nullable(String) CODEC(ZSTD(6)),
    `http_failure` Nullable(String) CODEC(ZSTD(6)),
    `http_request_body_length` Nullable(Int32) CODEC(ZSTD(6)),
    `http_request_method` Nullable(String) CODEC(ZSTD(6)),
    `http_runtime` Nullable(Float64) CODEC(ZSTD(6)),
    `http_response_body_length` Nullable(Int32) CODEC(ZSTD(6)),
    `http_response_body_is_truncated` Nullable(Int8) CODEC(ZSTD(6)),
    `http_response_body_sha1` Nullable(String) CODEC(ZSTD(6)),
    `http_response_status_code` Nullable(Int32) CODEC(ZSTD(6)),
    `http_response_header_location` Nullable(String) CODEC(ZSTD(9)),
    `http_response_header_server` Nullable(String) CODEC(ZSTD(6)),
    `http_request_redirect_from` Nullable(String) CODEC(ZSTD(6)),
    `http_request_body_is_truncated` Nullable(Int8) CODEC(ZSTD(6)),
    `http_t` Nullable(Float64) CODEC(ZSTD(6)),
    `probe_analysis` Nullable(String) CODEC(ZSTD(6)),
    `measurement_id` String COMMENT 'From the content: the same for every copy' CODEC(ZSTD(6)),
    `arrival_time` DateTime('UTC') CODEC(ZSTD(6)),
    `session_id` String CODEC(ZSTD(6)),
    `tags` Array(String) COMMENT 'Of all the operations in the row' CODEC(ZSTD(6)),
    `redirect_depth` Nullable(UInt8) COMMENT 'Zero for the input itself' CODEC(ZSTD(6)),
    `target_failure` Nullable(String) COMMENT 'Of a protocol above these layers, such as STUN, obfs4 or OpenVPN' CODEC(ZSTD(6)),
    `target_protocol` Nullable(String) COMMENT 'That protocol, set if it was tried' CODEC(ZSTD(6)),
    `tls_network` Nullable(String) COMMENT 'tcp, or udp for QUIC' CODEC(ZSTD(6)),
    `http_title` Nullable(String) CODEC(ZSTD(9)),
    `http_fingerprints` Array(String) COMMENT 'Names of those that matched, whatever their scope and country' CODEC(ZSTD(6)),
    `http_response_header_names` Array(String) COMMENT 'In lower case, sorted' CODEC(ZSTD(9)),
    `http_bytes_received` Nullable(UInt64) COMMENT 'On the connection, from its network events' CODEC(ZSTD(6)),
    `row_version` UInt128 COMMENT 'Ranks the copy first, then the read' CODEC(ZSTD(6)),
    `is_deleted` UInt8 CODEC(ZSTD(6)),
    `tls_handshake_read_time` Nullable(Float64) COMMENT 'Seconds from the start of the handshake to the last bytes that it received' CODEC(ZSTD(6)),
    `http_fetch_time` Nullable(Float64) COMMENT 'Seconds for the whole fetch with its redirects, on the last request of a probe that times no request' CODEC(ZSTD(6)),
    `test_runtime` UInt32 COMMENT 'The seconds that the whole measurement took. Zero if not recorded' CODEC(ZSTD(1))
)
ENGINE = ReplacingMergeTree(row_version, is_deleted)
PARTITION BY toYYYYMM(measurement_start_time)
ORDER BY (measurement_start_time, measurement_id, observation_idx)
SETTINGS index_granularity = 8192, min_parts_to_merge_at_once = 12
COMMENT 'What one measurement saw of one endpoint';

CREATE TABLE IF NOT EXISTS obs_web_ctrl
(
    `measurement_uid` String CODEC(ZSTD(9)),
    `input` Nullable(String) CODEC(ZSTD(9)),
    `report_id` String CODEC(ZSTD(6)),
    `ooni_run_link_id` String CODEC(ZSTD(6)),
    `measurement_start_time` DateTime64(3, 'UTC') CODEC(Delta(8), ZSTD(6)),
    `software_name` String CODEC(ZSTD(6)),
    `software_version` String CODEC(ZSTD(6)),
    `test_name` String CODEC(ZSTD(6)),
    `test_version` String CODEC(ZSTD(6)),
    `bucket_date` String CODEC(ZSTD(6)),
    `hostname` String CODEC(ZSTD(9)),
    `observation_idx` Int32 CODEC(ZSTD(6)),
    `created_at` Nullable(DateTime64(3, 'UTC')) CODEC(ZSTD(6)),
    `ip` String CODEC(ZSTD(9)),
    `port` Nullable(Int32) CODEC(ZSTD(6)),
    `ip_asn` Nullable(UInt32) CODEC(ZSTD(6)),
    `ip_as_org_name` Nullable(String) CODEC(ZSTD(9)),
    `ip_as_cc` Nullable(String) CODEC(ZSTD(6)),
    `ip_cc` Nullable(String) CODEC(ZSTD(6)),
    `ip_is_bogon` Nullable(Int8) CODEC(ZSTD(6)),
    `dns_failure` Nullable(String) CODEC(ZSTD(6)),
    `dns_success` Nullable(Int8) CODEC(ZSTD(6)),
    `tcp_failure` Nullable(String) CODEC(ZSTD(6)),
    `tcp_success` Nullable(Int8) CODEC(ZSTD(6)),
    `tls_failure` Nullable(String) CODEC(ZSTD(6)),
    `tls_success` Nullable(Int8) CODEC(ZSTD(6)),
    `tls_server_name` Nullable(String) CODEC(ZSTD(6)),
    `http_request_url` Nullable(String) CODEC(ZSTD(9)),
    `http_failure` Nullable(String) CODEC(ZSTD(6)),
    `http_success` Nullable(Int8) CODEC(ZSTD(6)),
    `http_response_body_length` Nullable(Int32) CODEC(ZSTD(6)),
    `measurement_id` String COMMENT 'From the content: the same for every copy' CODEC(ZSTD(6)),
    `arrival_time` DateTime('UTC') CODEC(ZSTD(6)),
    `http_response_status_code` Nullable(Int32) CODEC(ZSTD(6)),
    `http_title` Nullable(String) CODEC(ZSTD(9)),
    `http_response_header_names` Array(String) CODEC(ZSTD(9)),
    `http_response_header_server` Nullable(String) CODEC(ZSTD(6)),
    `row_version` UInt128 COMMENT 'Ranks the copy first, then the read' CODEC(ZSTD(6)),
    `is_deleted` UInt8 CODEC(ZSTD(6)),
    `quic_success` Nullable(Int8) COMMENT 'Whether a QUIC handshake succeeded, if one was tried' CODEC(ZSTD(6))
)
ENGINE = ReplacingMergeTree(row_version, is_deleted)
PARTITION BY toYYYYMM(measurement_start_time)
ORDER BY (measurement_start_time, measurement_id, observation_idx)
SETTINGS index_granularity = 8192, min_parts_to_merge_at_once = 12
COMMENT 'What the test helper of one measurement saw of one endpoint, address or URL';

CREATE TABLE IF NOT EXISTS oddities
(
    `hour` DateTime('UTC'),
    `probe_cc` LowCardinality(String),
    `kind` Enum8('page' = 1, 'redirect' = 2, 'address' = 3, 'certificate' = 4),
    `value` String COMMENT 'The title, with %site% for the hostname, else the SHA-1 of the body; the scheme and host of a redirect; the address; the fingerprint of a certificate' CODEC(ZSTD(3)),
    `measurement_id` String CODEC(ZSTD(1)),
    `measurement_uid` String CODEC(ZSTD(1)),
    `probe_asn` UInt32,
    `hostname` String COMMENT 'Of the input' CODEC(ZSTD(3)),
    `detail` String COMMENT 'The status of a page, a redirect without its query, the owner of an address, the subject of a certificate' CODEC(ZSTD(3)),
    `address` String COMMENT 'The address that only this probe was given, if any' CODEC(ZSTD(3)),
    `is_challenge` Bool COMMENT 'The measurement met a challenge or an error page of a CDN',
    `title` String COMMENT 'Of the page on which the measurement ended' CODEC(ZSTD(3)),
    `fingerprints` Array(String) COMMENT 'Those that matched the page or redirect' CODEC(ZSTD(3)),
    `row_version` UInt64,
    `is_deleted` UInt8
)
ENGINE = ReplacingMergeTree(row_version, is_deleted)
PARTITION BY toYYYYMM(hour)
ORDER BY (toDate(hour), probe_cc, kind, value, hour, measurement_id)
SETTINGS index_granularity = 2048
COMMENT 'Mismatches with the control: each page, redirect, address and certificate that a probe was shown and its control was not. Those that many sites share are candidates for a fingerprint';

CREATE TABLE IF NOT EXISTS other_measurements
(
    `measurement_start_time` DateTime64(3, 'UTC') CODEC(Delta(8), ZSTD(1)),
    `measurement_id` String CODEC(ZSTD(1)),
    `part` LowCardinality(String) COMMENT 'The target of a verdict; empty in the row that tier 1 gives',
    `measurement_uid` String CODEC(ZSTD(1)),
    `report_id` String CODEC(ZSTD(1)),
    `input` String CODEC(ZSTD(1)),
    `target` String ALIAS lower(domain(input)),
    `test_name` LowCardinality(String),
    `probe_cc` LowCardinality(String),
    `probe_asn` UInt32,
    `ooni_run_link_id` LowCardinality(String),
    `software_version` LowCardinality(String),
    `test_version` LowCardinality(String),
    `engine_version` LowCardinality(String),
    `verdict` LowCardinality(String),
    `mechanism` LowCardinality(String),
    `row_version` UInt128 CODEC(ZSTD(1)),
    `is_deleted` UInt8
)
ENGINE = ReplacingMergeTree(row_version, is_deleted)
PARTITION BY toYYYYMM(measurement_start_time)
ORDER BY (measurement_start_time, measurement_id, part)
SETTINGS index_granularity = 8192
COMMENT 'The measurements of every test but Web Connectivity, each with its verdicts, of which it may have none or several. Inserts into measurements and tier 2 are copied here; a DELETE by hand is not';

CREATE TABLE IF NOT EXISTS reference_checks
(
    `reference_set` LowCardinality(String),
    `checked_at` DateTime64(6, 'UTC') DEFAULT now64(6),
    `outcome` Enum8('updated' = 1, 'unchanged' = 2, 'refused' = 3, 'unreachable' = 4),
    `revision` String,
    `detail` String
)
ENGINE = ReplacingMergeTree
ORDER BY (reference_set, checked_at)
SETTINGS index_granularity = 8192
COMMENT 'Each attempt to update a set';

CREATE TABLE IF NOT EXISTS reference_pins
(
    `reference_set` LowCardinality(String),
    `start_hour` DateTime('UTC'),
    `snapshot_id` String,
    `row_version` UInt64
)
ENGINE = ReplacingMergeTree(row_version)
ORDER BY (reference_set, start_hour)
SETTINGS index_granularity = 8192
COMMENT 'Hours for which an operator chose another snapshot than that of their time';

CREATE TABLE IF NOT EXISTS reference_snapshots
(
    `reference_set` LowCardinality(String) COMMENT 'fingerprints, test_lists, asnmeta or netinfo',
    `valid_from` DateTime64(3, 'UTC'),
    `snapshot_id` String COMMENT 'A digest of the content',
    `source` String,
    `revision` String COMMENT 'The commit or checksum that was fetched',
    `n_rows` UInt64,
    `row_version` UInt64
)
ENGINE = ReplacingMergeTree(row_version)
ORDER BY (reference_set, valid_from)
SETTINGS index_granularity = 8192
COMMENT 'Which snapshot is in force from when. Written after its rows, this one row makes it current';

CREATE TABLE IF NOT EXISTS rejected_input
(
    `object_key` String,
    `etag` String,
    `member` String COMMENT 'The member of a postcan or can',
    `line` UInt32,
    `cause` LowCardinality(String),
    `detail` String,
    `arrival_hour` DateTime('UTC'),
    `row_version` UInt64,
    `is_deleted` UInt8,
    `measurement_uid` String COMMENT 'Empty if the entry tells none'
)
ENGINE = ReplacingMergeTree(row_version, is_deleted)
ORDER BY (object_key, etag, member, line)
SETTINGS index_granularity = 8192
COMMENT 'Input that gave no measurement, and why';

CREATE TABLE IF NOT EXISTS schema_migrations
(
    `version` UInt32,
    `name` String,
    `applied_at` DateTime('UTC') DEFAULT now()
)
ENGINE = ReplacingMergeTree
ORDER BY version
SETTINGS index_granularity = 8192
COMMENT 'The migrations that have been applied';

CREATE TABLE IF NOT EXISTS source_hours
(
    `hour` DateTime('UTC'),
    `probe_cc` LowCardinality(String),
    `probe_asn` UInt32,
    `source` UInt64 COMMENT 'A hash of the probe id, else of the kind of device',
    `n_observers` UInt32 COMMENT 'One for a probe id; else its sessions',
    `row_version` UInt64,
    `is_deleted` UInt8
)
ENGINE = ReplacingMergeTree(row_version, is_deleted)
PARTITION BY toYYYYMM(hour)
ORDER BY (hour, probe_cc, probe_asn, source)
SETTINGS index_granularity = 8192
COMMENT 'Who sent measurements of any test promptly from each network in each hour. It is rebuilt with the votes';

CREATE TABLE IF NOT EXISTS target_counts
(
    `is_by_network` Bool COMMENT 'Each day is stored twice: by network, and with only the interference kept apart by network',
    `probe_cc` LowCardinality(String),
    `probe_asn` UInt32 COMMENT '4294967295 for several networks together. AS0 is always kept apart',
    `day` DateTime('UTC'),
    `counts_what` Enum8('both' = 1, 'judgments' = 2, 'measurements' = 3) COMMENT 'A measurement of Web Connectivity has one judgment. The two are counted apart for other tests',
    `is_counted` Bool COMMENT 'False for judgments that are excluded or flagged',
    `test_name` LowCardinality(String),
    `verdict` LowCardinality(String),
    `mechanism` LowCardinality(String),
    `rule_set` LowCardinality(String),
    `fingerprints_snapshot` LowCardinality(String),
    `probe_as_org_name` LowCardinality(String) COMMENT 'Empty unless is_by_network',
    `targets` Array(LowCardinality(String)) COMMENT 'For measurements, the hostname of the input',
    `counts` Array(UInt32) COMMENT 'Of each target',
    `row_version` UInt64 COMMENT 'The row holds while that of its day in day_counts does, unless that one is later'
)
ENGINE = ReplacingMergeTree(row_version)
PARTITION BY toYYYYMM(day)
ORDER BY (is_by_network, probe_cc, probe_asn, day, counts_what, is_counted, test_name, verdict, mechanism, rule_set, fingerprints_snapshot, probe_as_org_name)
SETTINGS index_granularity = 256
COMMENT 'The verdicts on each target in a day of day_counts. It is a cache: emptying it changes no reply';

CREATE TABLE IF NOT EXISTS votes
(
    `probe_cc` LowCardinality(String),
    `service_id` UInt64 COMMENT 'A hash of the service. It is in the sort key, so that the votes of a service are stored together',
    `probe_asn` UInt32,
    `hour` DateTime('UTC'),
    `subject_id` UInt64 COMMENT 'A hash of the target and, in a row for one page, its input',
    `observer` UInt64 COMMENT 'A hash of the probe id, else of the session',
    `target` String CODEC(LZ4),
    `input` String COMMENT 'The page, if only one was measured' CODEC(LZ4),
    `is_page` Bool COMMENT 'An observer that tried several pages of a target also has a row for each',
    `vote` Enum8('excluded' = 0, 'unknown' = 1, 'down' = 2, 'ok' = 3, 'slow' = 4, 'refused' = 5, 'blocked' = 6),
    `target_id` UInt64 COMMENT 'A hash of the target',
    `page_id` UInt64 COMMENT 'A hash of the target and input',
    `second` UInt16 COMMENT 'Into the hour. This and what follows are of the first measurement that agrees with the vote',
    `layer` LowCardinality(String),
    `mechanism` LowCardinality(String),
    `resolver_asn` UInt32,
    `address` String CODEC(LZ4),
    `observer_kind` Enum8('probe' = 1, 'session' = 2, 'measurement' = 3),
    `software_version` LowCardinality(String),
    `device` UInt32 COMMENT 'A hash of all that tells one device from another when it sends no id. Its resolver may change',
    `rules_id` UInt32 COMMENT 'A hash of the rules that judged it',
    `fingerprints_id` UInt32 COMMENT 'The same for the fingerprints',
    `witness` String COMMENT 'Its uid' CODEC(ZSTD(1)),
    `n_measurements` UInt32 COMMENT 'Rows of tier 2 that may vote; so are the next three',
    `n_blocked` UInt32,
    `n_slow` UInt32,
    `n_refused` UInt32,
    `content` UInt32 COMMENT 'A hash of the row, for digests',
    `row_version` UInt64,
    `is_deleted` UInt8,
    `has_pages` Bool COMMENT 'It sums up several pages, each of which has a row too',
    `address_asn` UInt32 COMMENT 'The AS that announces the address; zero if not known',
    `fingerprinted_at` DateTime('UTC') COMMENT 'For a blockpage, when the fingerprint that matched it was added'
)
ENGINE = ReplacingMergeTree(row_version, is_deleted)
PARTITION BY toMonday(hour)
ORDER BY (probe_cc, service_id, probe_asn, hour, subject_id, observer)
SETTINGS index_granularity = 512, min_compress_block_size = 4096, deduplicate_merge_projection_mode = 'rebuild', min_age_to_force_merge_seconds = 691200
COMMENT 'How each observer voted on each target in each hour. An hour that is stale or missing is built again from tier 2';

CREATE MATERIALIZED VIEW IF NOT EXISTS analysis_by_target_copier TO analysis_by_target
(
    `target` LowCardinality(String),
    `probe_cc` LowCardinality(String),
    `probe_asn` UInt32,
    `measurement_start_time` DateTime64(3, 'UTC'),
    `measurement_hash` UInt64,
    `verdict` LowCardinality(String),
    `mechanism` LowCardinality(String),
    `rule_set` LowCardinality(String),
    `fingerprints_snapshot` LowCardinality(String),
    `row_version` UInt64,
    `is_deleted` UInt8
)
AS SELECT
    toString(target) AS target,
    probe_cc,
    probe_asn,
    measurement_start_time,
    sipHash64(measurement_id) AS measurement_hash,
    verdict,
    mechanism,
    rule_set,
    fingerprints_snapshot,
    row_version,
    is_deleted
FROM analysis_web_measurement;

CREATE MATERIALIZED VIEW IF NOT EXISTS analysis_targets_copier TO analysis_targets
(
    `target` LowCardinality(String),
    `n_writes` UInt64
)
AS SELECT
    toString(target) AS target,
    count() AS n_writes
FROM analysis_web_measurement
GROUP BY target;

CREATE VIEW IF NOT EXISTS asnmeta
(
    `asn` UInt32,
    `org_name` String,
    `cc` LowCardinality(String),
    `changed` Date,
    `aut_name` String,
    `source` LowCardinality(String)
)
AS SELECT * EXCEPT snapshot_id
FROM asnmeta_snapshots
FINAL
WHERE snapshot_id IN (
    SELECT snapshot_id
    FROM reference_snapshots
    FINAL
    WHERE reference_set = 'asnmeta'
    ORDER BY valid_from DESC
    LIMIT 1
);

CREATE VIEW IF NOT EXISTS blocks
(
    `event_id` String,
    `probe_cc` LowCardinality(String),
    `probe_asn` UInt32,
    `target` String,
    `input` String,
    `block_id` String,
    `kind` String,
    `site` String,
    `service` String,
    `categories` Array(String),
    `started_at` DateTime('UTC'),
    `has_onset` Bool,
    `ended_at` Nullable(DateTime('UTC')),
    `interval_starts` Array(DateTime('UTC')),
    `interval_ends` Array(DateTime('UTC')),
    `detected_at` DateTime('UTC'),
    `last_detected_at` DateTime('UTC'),
    `end_detected_at` Nullable(DateTime('UTC')),
    `last_blocked_at` DateTime('UTC'),
    `last_measured_at` DateTime('UTC'),
    `mechanism` LowCardinality(String),
    `layers` Array(String),
    `n_measurements` UInt64,
    `n_blocked` UInt64,
    `n_failed` UInt64,
    `n_observers` UInt32,
    `n_before` UInt64,
    `n_failed_before` UInt64,
    `witness_before` String,
    `witness_during` String,
    `witness_after` String,
    `cause` String,
    `software_version` LowCardinality(String),
    `is_new` Bool,
    `scopes` Array(Tuple(
        kind String,
        scope String,
        score Float32)),
    `failure` LowCardinality(String),
    `is_in_dns` Bool,
    `resolvers` Array(UInt32),
    `n_own_observers` UInt32,
    `address` String,
    `provider` String,
    `sample_digest` String,
    `n_own` UInt64,
    `n_own_before` UInt64,
    `n_sessions` UInt32,
    `n_isp_resolver` UInt64,
    `n_isp_resolver_failed` UInt64,
    `n_other_resolver` UInt64,
    `n_other_resolver_failed` UInt64,
    `dns_scope` LowCardinality(String),
    `forged_addresses` Array(String),
    `blockpage_titles` Array(String),
    `certificate_issuers` Array(String),
    `fingerprints` Array(String),
    `products` Array(String),
    `rhythm_hours` Array(UInt8),
    `rhythm_days` Array(UInt8),
    `rhythm_counts` Array(UInt64),
    `status` String,
    `mark` String,
    `mark_note` String,
    `marked_at` Nullable(DateTime64(6, 'UTC')),
    `detected_kind` LowCardinality(String)
)
AS WITH
    (
        SELECT max(hour)
        FROM ledger_votes
        WHERE (n_votes > 0) AND (hour <= now())
    ) AS newest_hour,
    arrayLast(m -> (((m.2) = block_id) OR ((hasAny(m.3, layers) OR empty(layers)) AND (started_at <= (m.5)) AND ((m.4) <= last_blocked_at))), own_marks) AS own,
    (event_mark != 'false') AND ((own.6) != '') AS has_own_mark
SELECT
    * EXCEPT (found_as, is_national, day, row_version, is_deleted, own_marks, event_mark, event_note) REPLACE (if((found_as = 'suspected') AND (event_mark = 'confirmed'), 'blocking', found_as) AS kind),
    multiIf(ended_at IS NOT NULL, 'ended', (found_as != 'shutdown') AND ((last_measured_at + toIntervalDay(7)) < newest_hour), 'unmeasured', 'ongoing') AS status,
    if(has_own_mark, own.6, event_mark) AS mark,
    if(has_own_mark, own.7, event_note) AS mark_note,
    if((own.2) = '', NULL, own.1) AS marked_at,
    found_as AS detected_kind
FROM
(
    SELECT
        *,
        toString(kind) AS found_as
    FROM folded_blocks AS b
    FINAL
    LEFT JOIN
    (
        SELECT
            probe_cc,
            probe_asn,
            target,
            input,
            arraySort(groupArray((marked_at, block_id, layers, started_at, last_blocked_at, toString(mark), note))) AS own_marks
        FROM block_marks
        GROUP BY
            probe_cc,
            probe_asn,
            target,
            input
    ) AS of_place USING (probe_cc, probe_asn, target, input)
) AS placed
LEFT JOIN
(
    SELECT
        event_id,
        argMax(mark, marked_at) AS event_mark,
        argMax(note, marked_at) AS event_note
    FROM marks_of_events
    GROUP BY event_id
    HAVING event_mark != ''
) AS of_event USING (event_id);

CREATE VIEW IF NOT EXISTS cell_state
(
    `domain` String,
    `target` LowCardinality(String),
    `probe_cc` LowCardinality(String),
    `probe_asn` UInt32,
    `resolver_asn` UInt32,
    `ts_hour` DateTime('UTC'),
    `dns_rule_counts` Tuple(
        Array(String),
        Array(UInt64)),
    `tcp_rule_counts` Tuple(
        Array(String),
        Array(UInt64)),
    `tls_rule_counts` Tuple(
        Array(String),
        Array(UInt64)),
    `http_rule_counts` Tuple(
        Array(String),
        Array(UInt64)),
    `n_measurements` UInt64,
    `n_probes` UInt64,
    `n_sessions` UInt64
)
AS SELECT
    domain,
    target,
    probe_cc,
    probe_asn,
    resolver_asn,
    toStartOfHour(measurement_start_time) AS ts_hour,
    sumMap([toString(top_dns_rule_id)], [toUInt32(1)]) AS dns_rule_counts,
    sumMap([toString(top_tcp_rule_id)], [toUInt32(1)]) AS tcp_rule_counts,
    sumMap([toString(top_tls_rule_id)], [toUInt32(1)]) AS tls_rule_counts,
    sumMap([toString(top_http_rule_id)], [toUInt32(1)]) AS http_rule_counts,
    count() AS n_measurements,
    uniqExactIf(probe_id, notEmpty(probe_id)) AS n_probes,
    uniqExact(multiIf(session_id != '', session_id, report_id != '', report_id, measurement_id)) AS n_sessions
FROM analysis_web_measurement
FINAL
WHERE (cityHash64(measurement_id) NOT IN (
    SELECT cityHash64(arrayJoin(measurement_ids))
    FROM faulty_measurements
    FINAL
    WHERE is_excluded
    UNION ALL
    SELECT cityHash64(arrayJoin(measurement_ids))
    FROM exclusions
    FINAL
    WHERE withdrawn_at IS NULL
)) AND (NOT arrayExists(e -> ((measurement_start_time >= (e.1)) AND (measurement_start_time < (e.2)) AND (((e.3) = '') OR ((e.3) = probe_cc)) AND multiIf((e.4) = 'network', (e.5) = toString(probe_asn), (e.4) = 'release', ((e.5) = software_version) OR ((e.5) = concat(software_name, '/', software_version)), ((e.5) = toString(probe_id)) OR ((e.5) = session_id))), (
    SELECT groupArray((since, until, toString(probe_cc), toString(subject), value))
    FROM exclusions
    FINAL
    WHERE (withdrawn_at IS NULL) AND (subject != 'object')
)))
GROUP BY
    domain,
    target,
    probe_cc,
    probe_asn,
    resolver_asn,
    ts_hour;

CREATE VIEW IF NOT EXISTS citizenlab
(
    `domain` String,
    `url` String,
    `cc` LowCardinality(String),
    `category_code` LowCardinality(String)
)
AS SELECT * EXCEPT snapshot_id
FROM citizenlab_snapshots
FINAL
WHERE snapshot_id IN (
    SELECT snapshot_id
    FROM reference_snapshots
    FINAL
    WHERE reference_set = 'test_lists'
    ORDER BY valid_from DESC
    LIMIT 1
);

CREATE VIEW IF NOT EXISTS citizenlab_flip
(
    `domain` String,
    `url` String,
    `cc` LowCardinality(String),
    `category_code` LowCardinality(String)
)
AS SELECT * EXCEPT snapshot_id
FROM citizenlab_snapshots
FINAL
WHERE snapshot_id IN (
    SELECT snapshot_id
    FROM reference_snapshots
    FINAL
    WHERE reference_set = 'test_lists'
    ORDER BY valid_from DESC
    LIMIT 1, 1
);

CREATE VIEW IF NOT EXISTS events
(
    `event_id` String,
    `kind` String,
    `probe_cc` LowCardinality(String),
    `targets` Array(String),
    `asns` Array(UInt32),
    `layers` Array(String),
    `started_at` DateTime('UTC'),
    `detected_at` DateTime('UTC'),
    `ended_at` Nullable(DateTime('UTC')),
    `status` LowCardinality(String),
    `end_detected_at` Nullable(DateTime('UTC')),
    `last_detected_at` DateTime('UTC'),
    `is_national` Bool,
    `sites` Array(String),
    `mechanisms` Array(String),
    `categories` Array(String),
    `confidence` String,
    `n_observers` UInt32,
    `share_before` Float32,
    `share_during` Float32,
    `witnesses_before` Array(String),
    `witnesses_during` Array(String),
    `witnesses_after` Array(String),
    `n_blocks` UInt32,
    `n_intervals` UInt32,
    `n_measurements` UInt64,
    `n_failed` UInt64,
    `n_before` UInt64,
    `n_failed_before` UInt64,
    `last_blocked_at` DateTime('UTC'),
    `last_measured_at` DateTime('UTC'),
    `freed_sites` Array(String),
    `inputs` Array(String),
    `causes` Array(String),
    `is_new` Bool,
    `subjects` Array(String),
    `inferred_sites` Array(String),
    `hosts` Array(String),
    `hosted_sites` Array(String),
    `main_categories` Array(String),
    `main_category_counts` Array(UInt32),
    `freed_at` Array(DateTime('UTC')),
    `late_sites` Array(String),
    `late_at` Array(DateTime('UTC')),
    `software_versions` Array(String),
    `rhythm_asns` Array(UInt32),
    `n_own` UInt64,
    `n_own_before` UInt64,
    `n_sessions` UInt32,
    `n_isp_resolver` UInt64,
    `n_isp_resolver_failed` UInt64,
    `n_other_resolver` UInt64,
    `n_other_resolver_failed` UInt64,
    `dns_scope` LowCardinality(String),
    `forged_addresses` Array(String),
    `blockpage_titles` Array(String),
    `certificate_issuers` Array(String),
    `fingerprints` Array(String),
    `products` Array(String),
    `rhythm_hours` Array(UInt8),
    `rhythm_days` Array(UInt8),
    `rhythm_counts` Array(UInt64),
    `detected_kind` LowCardinality(String),
    `mark` String,
    `mark_note` String,
    `reviewed_at` Nullable(DateTime64(6, 'UTC')),
    `is_unmeasured` Nullable(Bool)
)
AS WITH
    (
        SELECT max(hour)
        FROM ledger_votes
        WHERE (n_votes > 0) AND (hour <= now())
    ) AS newest_hour
SELECT
    * REPLACE (if((detected_kind = 'suspected') AND (mark = 'confirmed'), 'blocking', detected_kind) AS kind, if((detected_kind = 'suspected') AND (mark = 'confirmed'), 'medium', toString(confidence)) AS confidence),
    toBool((status = 'ongoing') AND (detected_kind != 'shutdown') AND (n_blocks > 0) AND ((last_measured_at + toIntervalDay(7)) < newest_hour)) AS is_unmeasured
FROM
(
    SELECT
        * EXCEPT (digest, row_version, is_deleted),
        toString(kind) AS detected_kind
    FROM folded_events
    FINAL
) AS detected
LEFT JOIN
(
    SELECT
        event_id,
        argMax(word, marked_at) AS mark,
        argMax(note, marked_at) AS mark_note,
        toNullable(max(marked_at)) AS reviewed_at
    FROM
    (
        SELECT
            event_id,
            mark AS word,
            note,
            marked_at
        FROM marks_of_events
    )
    GROUP BY event_id
) AS latest USING (event_id);

CREATE VIEW IF NOT EXISTS fastpath
(
    `measurement_uid` String,
    `report_id` String,
    `input` String,
    `domain` String,
    `probe_cc` LowCardinality(String),
    `probe_asn` UInt32,
    `test_name` LowCardinality(String),
    `measurement_start_time` DateTime('UTC'),
    `test_start_time` DateTime('UTC'),
    `anomaly` String,
    `confirmed` String,
    `msm_failure` String,
    `failure` String,
    `blocking_general` Float32,
    `blocking_type` String,
    `scores` String,
    `software_name` String,
    `software_version` String,
    `test_version` String,
    `engine_version` String,
    `platform` LowCardinality(String),
    `ooni_run_link_id` String,
    `verdict` String,
    `mechanism` String
)
COMMENT 'A row for each measurement of any test that is not set aside, with the main columns of the table of this name that OONI has. Filter it by measurement_start_time'
AS WITH
    verdict IN ('blocked', 'likely_blocked', 'impaired') AS is_anomaly,
    multiIf(NOT is_anomaly, '', startsWith(mechanism, 'dns.'), 'dns', startsWith(mechanism, 'tcp.') OR startsWith(mechanism, 'ip.'), 'tcp_ip', startsWith(mechanism, 'http.blockpage'), 'http-diff', 'http-failure') AS how
SELECT
    measurement_uid,
    report_id,
    input,
    domain,
    toString(probe_cc) AS probe_cc,
    probe_asn,
    toString(test_name) AS test_name,
    toDateTime(started, 'UTC') AS measurement_start_time,
    if(run_started = 0, measurement_start_time, run_started) AS test_start_time,
    if(is_anomaly, 't', 'f') AS anomaly,
    if(verdict = 'blocked', 't', 'f') AS confirmed,
    if((verdict IN ('down', 'insufficient')), 't', 'f') AS msm_failure,
    msm_failure AS failure,
    toFloat32(is_anomaly) AS blocking_general,
    how AS blocking_type,
    concat('{"blocking_general":', if(is_anomaly, '1.0', '0.0'), ',"blocking_global":0.0,"blocking_country":0.0,"blocking_isp":0.0,"blocking_local":0.0', if(is_anomaly, concat(',"analysis":{"blocking_type":"', how, '"}'), ''), '}') AS scores,
    toString(if(judged_software = '', software, judged_software)) AS software_name,
    toString(software_version) AS software_version,
    toString(test_version) AS test_version,
    toString(engine_version) AS engine_version,
    toString(system) AS platform,
    toString(ooni_run_link_id) AS ooni_run_link_id,
    toString(verdict) AS verdict,
    toString(mechanism) AS mechanism
FROM
(
    SELECT
        measurement_start_time AS started,
        measurement_id,
        measurement_uid,
        report_id,
        input,
        toString(target) AS domain,
        test_name,
        probe_cc,
        probe_asn,
        software_name AS judged_software,
        software_version,
        test_version,
        engine_version,
        ooni_run_link_id,
        verdict,
        mechanism,
        cityHash64(toString(probe_id)) AS judged_probe,
        cityHash64(session_id) AS judged_session
    FROM analysis_web_measurement
    FINAL
    WHERE test_name = 'web_connectivity'
    UNION ALL
    SELECT
        measurement_start_time,
        measurement_id,
        uid,
        report,
        address,
        lower(domain(address)),
        test_name,
        probe_cc,
        probe_asn,
        '',
        release,
        test_release,
        engine_release,
        link,
        gravest.2,
        gravest.3,
        0,
        0
    FROM
    (
        SELECT
            measurement_start_time,
            measurement_id,
            test_name,
            probe_cc,
            probe_asn,
            min(measurement_uid) AS uid,
            min(report_id) AS report,
            min(input) AS address,
            max(software_version) AS release,
            max(test_version) AS test_release,
            max(engine_version) AS engine_release,
            max(ooni_run_link_id) AS link,
            max((indexOf(['', 'insufficient', 'down', 'ok', 'impaired', 'likely_blocked', 'blocked'], toString(verdict)), toString(verdict), toString(mechanism))) AS gravest
        FROM other_measurements
        FINAL
        GROUP BY
            measurement_start_time,
            measurement_id,
            test_name,
            probe_cc,
            probe_asn
    )
) AS judged
ANY LEFT JOIN
(
    SELECT
        measurement_start_time AS started,
        measurement_id,
        test_start_time AS run_started,
        toLowCardinality(software_name) AS software,
        toLowCardinality(platform) AS system,
        cityHash64(toString(probe_id)) AS probe,
        cityHash64(session_id) AS session
    FROM measurements
) AS uploaded USING (started, measurement_id)
WHERE (cityHash64(measurement_id) NOT IN (
    SELECT cityHash64(arrayJoin(measurement_ids))
    FROM faulty_measurements
    FINAL
    WHERE is_excluded
    UNION ALL
    SELECT cityHash64(arrayJoin(measurement_ids))
    FROM exclusions
    FINAL
    WHERE withdrawn_at IS NULL
)) AND (NOT arrayExists(e -> ((measurement_start_time >= (e.1)) AND (measurement_start_time < (e.2)) AND (((e.3) = '') OR ((e.3) = probe_cc)) AND multiIf((e.4) = 'network', (e.5) = toString(probe_asn), (e.4) = 'release', ((e.5) = software_version) OR ((e.5) = concat(software_name, '/', software_version)), (cityHash64(e.5) = if(judged_probe = 0, probe, judged_probe)) OR (cityHash64(e.5) = if(judged_session = 0, session, judged_session)))), (
    SELECT groupArray((since, until, toString(probe_cc), toString(subject), value))
    FROM exclusions
    FINAL
    WHERE (withdrawn_at IS NULL) AND (subject != 'object')
)));

CREATE VIEW IF NOT EXISTS fingerprints_dns
(
    `name` String,
    `scope` LowCardinality(String),
    `other_names` String,
    `location_found` String,
    `pattern_type` LowCardinality(String),
    `pattern` String,
    `confidence_no_fp` UInt8,
    `expected_countries` String,
    `source` String,
    `exp_url` String,
    `notes` String
)
AS SELECT * EXCEPT snapshot_id
FROM fingerprints_dns_snapshots
FINAL
WHERE snapshot_id IN (
    SELECT snapshot_id
    FROM reference_snapshots
    FINAL
    WHERE reference_set = 'fingerprints'
    ORDER BY valid_from DESC
    LIMIT 1
);

CREATE VIEW IF NOT EXISTS fingerprints_http
(
    `name` String,
    `scope` LowCardinality(String),
    `other_names` String,
    `location_found` String,
    `pattern_type` LowCardinality(String),
    `pattern` String,
    `confidence_no_fp` UInt8,
    `expected_countries` String,
    `source` String,
    `exp_url` String,
    `notes` String
)
AS SELECT * EXCEPT snapshot_id
FROM fingerprints_http_snapshots
FINAL
WHERE snapshot_id IN (
    SELECT snapshot_id
    FROM reference_snapshots
    FINAL
    WHERE reference_set = 'fingerprints'
    ORDER BY valid_from DESC
    LIMIT 1
);

CREATE VIEW IF NOT EXISTS marks_of_events
(
    `event_id` String,
    `marked_id` String,
    `marked_at` DateTime64(6, 'UTC'),
    `mark` LowCardinality(String),
    `note` String
)
AS SELECT
    event_id,
    event_id AS marked_id,
    marked_at,
    toString(mark) AS mark,
    note
FROM event_marks
UNION ALL
SELECT DISTINCT
    event_id,
    marked_id,
    marked_at,
    mark,
    note
FROM
(
    SELECT
        event_id,
        toString(kind) AS found_as,
        toString(probe_cc) AS country,
        site,
        asns,
        started_at,
        coalesce(ended_at, last_detected_at + toIntervalDay(7)) AS until
    FROM folded_events
    FINAL
    LEFT ARRAY JOIN sites AS site
    WHERE probe_cc IN (
        SELECT probe_cc
        FROM event_marks
    )
) AS found
INNER JOIN
(
    SELECT
        event_id AS marked_id,
        marked_at,
        toString(mark) AS mark,
        note,
        toString(kind) AS marked_as,
        toString(probe_cc) AS country,
        site,
        asns AS marked_asns,
        started_at AS marked_from,
        last_detected_at AS marked_until
    FROM event_marks
    LEFT ARRAY JOIN sites AS site
    WHERE (event_id, site) NOT IN (
        SELECT
            event_id,
            held
        FROM folded_events
        FINAL
        LEFT ARRAY JOIN sites AS held
        WHERE (event_id IN (
            SELECT event_id
            FROM event_marks
        )) AND (status != 'retracted')
    )
) AS moved USING (country, site)
WHERE (event_id != marked_id) AND (started_at <= marked_until) AND (marked_from <= until) AND ((found_as = marked_as) OR hasAll(['blocking', 'standing', 'suspected'], [found_as, marked_as])) AND ((NOT has([found_as, marked_as], 'suspected')) OR hasAny(asns, marked_asns));

CREATE VIEW IF NOT EXISTS measurement_votes
(
    `probe_cc` LowCardinality(String),
    `target` LowCardinality(String),
    `probe_asn` UInt32,
    `resolver_asn` UInt32,
    `measurement_start_time` DateTime64(3, 'UTC'),
    `measurement_uid` String,
    `measurement_id` String,
    `test_name` LowCardinality(String),
    `test_version` LowCardinality(String),
    `software_name` LowCardinality(String),
    `software_version` LowCardinality(String),
    `network_type` LowCardinality(String),
    `mechanism` LowCardinality(String),
    `rule_set` LowCardinality(String),
    `analysis_rules_version` UInt16,
    `fingerprints_snapshot` LowCardinality(String),
    `observer_kind` String,
    `observer` UInt64,
    `layer` String,
    `failure` Nullable(String),
    `vote` String,
    `input` String,
    `address` String,
    `handshake_ms` Nullable(UInt32),
    `fetch_ms` Nullable(UInt32),
    `row_digest` UInt32
)
AS SELECT
    probe_cc,
    target,
    probe_asn,
    resolver_asn,
    measurement_start_time,
    measurement_uid,
    measurement_id,
    test_name,
    test_version,
    software_name,
    software_version,
    network_type,
    mechanism,
    rule_set,
    analysis_rules_version,
    fingerprints_snapshot,
    multiIf(notEmpty(probe_id), 'probe', (session_id != '') OR (report_id != ''), 'session', 'measurement') AS observer_kind,
    sipHash64(probe_cc, multiIf(notEmpty(probe_id), toString(probe_id), session_id != '', session_id, report_id != '', report_id, measurement_id)) AS observer,
    multiIf(dns_class = 'blocked', 'dns', tcp_class = 'blocked', 'tcp', tls_class = 'blocked', 'tls', http_class = 'blocked', 'http', '') AS layer,
    multiIf(layer = 'dns', top_dns_failure, layer = 'tcp', top_tcp_failure, layer = 'tls', top_tls_failure, layer = 'http', top_http_failure, NULL) AS failure,
    multiIf((verdict IN ('blocked', 'likely_blocked', 'impaired')), 'blocked', verdict = 'down', 'down', verdict != 'ok', 'unknown', (rule_set != '') OR (http_class = 'ok'), 'ok', top_http_failure IS NOT NULL, 'unknown', (tls_class = 'ok') OR (coalesce(top_dns_failure, top_tcp_failure, top_tls_failure) IS NULL), 'ok', 'unknown') AS vote,
    input,
    address,
    handshake_ms,
    fetch_ms,
    row_digest
FROM analysis_web_measurement
FINAL
WHERE (probe_asn != 0) AND (probe_cc NOT IN ('', 'ZZ')) AND (target != '');

CREATE VIEW IF NOT EXISTS observer_votes
(
    `probe_cc` LowCardinality(String),
    `target` String,
    `probe_asn` UInt32,
    `ts_hour` DateTime('UTC'),
    `observer` UInt64,
    `observer_kind` String,
    `resolver_asn` UInt32,
    `software_version` LowCardinality(String),
    `n_measurements` UInt64,
    `vote` String,
    `layer` LowCardinality(String),
    `witness` String,
    `mechanism` LowCardinality(String)
)
AS SELECT
    probe_cc,
    target,
    probe_asn,
    hour AS ts_hour,
    observer,
    toString(v.observer_kind) AS observer_kind,
    resolver_asn,
    software_version,
    toUInt64(v.n_measurements) AS n_measurements,
    if(v.vote = 'blocked', 'blocked', 'ok') AS vote,
    toString(v.layer) AS layer,
    witness,
    mechanism
FROM votes AS v
FINAL
WHERE (NOT is_page) AND (v.vote IN ('ok', 'slow', 'blocked'));

CREATE MATERIALIZED VIEW IF NOT EXISTS other_measurements_copier TO other_measurements
(
    `measurement_start_time` DateTime64(3, 'UTC'),
    `measurement_id` String,
    `measurement_uid` String,
    `report_id` String,
    `input` String,
    `test_name` String,
    `probe_cc` String,
    `probe_asn` UInt32,
    `software_version` String,
    `test_version` String,
    `engine_version` String,
    `row_version` UInt128,
    `is_deleted` UInt8
)
AS SELECT
    measurement_start_time,
    measurement_id,
    measurement_uid,
    report_id,
    ifNull(m.input, '') AS input,
    test_name,
    probe_cc,
    probe_asn,
    software_version,
    test_version,
    engine_version,
    row_version,
    is_deleted
FROM measurements AS m
WHERE test_name != 'web_connectivity';

CREATE MATERIALIZED VIEW IF NOT EXISTS other_verdicts_copier TO other_measurements
(
    `measurement_start_time` DateTime64(3, 'UTC'),
    `measurement_id` String,
    `part` String,
    `measurement_uid` String,
    `report_id` String,
    `input` String,
    `test_name` LowCardinality(String),
    `probe_cc` LowCardinality(String),
    `probe_asn` UInt32,
    `ooni_run_link_id` String,
    `software_version` LowCardinality(String),
    `test_version` LowCardinality(String),
    `engine_version` LowCardinality(String),
    `verdict` LowCardinality(String),
    `mechanism` LowCardinality(String),
    `row_version` UInt64,
    `is_deleted` UInt8
)
AS SELECT
    measurement_start_time,
    measurement_id,
    if(target = '', '-', toString(target)) AS part,
    measurement_uid,
    report_id,
    input,
    test_name,
    probe_cc,
    probe_asn,
    ooni_run_link_id,
    software_version,
    test_version,
    engine_version,
    verdict,
    mechanism,
    row_version,
    is_deleted
FROM analysis_web_measurement
WHERE test_name != 'web_connectivity';
