CREATE VIEW IF NOT EXISTS cell_state AS
SELECT
    domain, target, probe_cc, probe_asn, resolver_asn,
    toStartOfHour(measurement_start_time) AS ts_hour,
    sumMap([toString(top_dns_rule_id)], [toUInt32(1)]) AS dns_rule_counts,
    sumMap([toString(top_tcp_rule_id)], [toUInt32(1)]) AS tcp_rule_counts,
    sumMap([toString(top_tls_rule_id)], [toUInt32(1)]) AS tls_rule_counts,
    sumMap([toString(top_http_rule_id)], [toUInt32(1)]) AS http_rule_counts,
    count() AS n_measurements,
    uniqExactIf(probe_id, notEmpty(probe_id)) AS n_probes,
    uniqExact(multiIf(session_id != '', session_id, report_id != '', report_id, measurement_id)) AS n_sessions
FROM analysis_web_measurement FINAL
GROUP BY domain, target, probe_cc, probe_asn, resolver_asn, ts_hour;

CREATE VIEW IF NOT EXISTS measurement_votes AS
SELECT
    probe_cc, target, probe_asn, resolver_asn, measurement_start_time, measurement_uid, measurement_id,
    test_name, test_version, software_name, software_version, network_type, mechanism,
    rule_set, analysis_rules_version, fingerprints_snapshot,
    multiIf(notEmpty(probe_id), 'probe', session_id != '' OR report_id != '', 'session', 'measurement') AS observer_kind,
    sipHash64(probe_cc, multiIf(notEmpty(probe_id), toString(probe_id), session_id != '', session_id, report_id != '', report_id, measurement_id)) AS observer,
    multiIf(dns_class = 'blocked', 'dns', tcp_class = 'blocked', 'tcp', tls_class = 'blocked', 'tls', http_class = 'blocked', 'http', '') AS layer,
    multiIf(layer = 'dns', top_dns_failure, layer = 'tcp', top_tcp_failure, layer = 'tls', top_tls_failure, layer = 'http', top_http_failure, NULL) AS failure,
    multiIf(
        layer != '', 'blocked',
        http_class = 'ok', 'ok',
        http_class = 'down', 'down',
        http_class = 'unknown' AND top_http_failure IS NOT NULL, 'unknown',
        tls_class = 'ok', 'ok',
        dns_class = 'down' OR tcp_class = 'down' OR tls_class = 'down', 'down',
        -- A failure that could not be judged is no sign that the site works.
        coalesce(top_dns_failure, top_tcp_failure, top_tls_failure) IS NOT NULL, 'unknown',
        dns_class = 'ok' OR tcp_class = 'ok', 'ok',
        'unknown'
    ) AS vote
FROM analysis_web_measurement FINAL
WHERE probe_asn != 0 AND probe_cc NOT IN ('', 'ZZ') AND target != '';

CREATE VIEW IF NOT EXISTS observer_votes AS
SELECT
    probe_cc, target, probe_asn,
    toStartOfHour(measurement_start_time) AS ts_hour,
    observer,
    min(v.observer_kind) AS observer_kind,
    min(v.resolver_asn) AS resolver_asn,
    min(v.software_version) AS software_version,
    count() AS n_measurements,
    if(countIf(v.vote = 'blocked') >= countIf(v.vote = 'ok'), 'blocked', 'ok') AS vote,
    if(vote = 'blocked', minIf(v.layer, v.vote = 'blocked'), '') AS layer,
    if(vote = 'blocked', minIf(measurement_uid, v.vote = 'blocked'), minIf(measurement_uid, v.vote = 'ok')) AS witness
FROM measurement_votes AS v
WHERE v.vote IN ('ok', 'blocked')
GROUP BY probe_cc, target, probe_asn, ts_hour, observer;

CREATE TABLE IF NOT EXISTS event_detector_episodes (
    day DateTime('UTC') COMMENT 'The last day of the window that gave this row',
    probe_cc LowCardinality(String),
    scope LowCardinality(String) COMMENT 'network, country (networks pooled), site (hostnames too), or refusal (as country, for refusals by the server)',
    subject String COMMENT 'A target or a site; empty for the volume of measurements',
    site String,
    probe_asn UInt32 COMMENT 'Zero where networks are pooled',
    started_at DateTime('UTC'),
    has_onset Bool COMMENT 'False if it was there when the series was first seen in the window',
    kind LowCardinality(String) COMMENT 'As in events, or unconfirmed: too weak to list, but its end counts',
    last_clear_at Nullable(DateTime('UTC')) COMMENT 'The last hour before the onset in which it was seen to work',
    detected_at DateTime('UTC'),
    last_seen_at DateTime('UTC'),
    ended_at Nullable(DateTime('UTC')),
    end_detected_at Nullable(DateTime('UTC')),
    targets Array(String),
    asns Array(UInt32),
    layers Array(LowCardinality(String)),
    mechanisms Array(LowCardinality(String)),
    n_observers UInt32 COMMENT 'Distinct observers that saw it blocked; for a shutdown, the sessions that are missing',
    share_before Float32 COMMENT 'Of votes that were blocked, on these networks',
    share_during Float32 COMMENT 'The same; for a shutdown, of the expected sessions that are missing',
    evidence Float32 COMMENT 'The log likelihood ratio at which it was declared',
    witness_before String,
    witness_during String,
    witness_after String,
    row_version UInt64,
    is_deleted UInt8
) ENGINE = ReplacingMergeTree(row_version, is_deleted) ORDER BY (day, probe_cc, scope, subject, probe_asn, started_at, has_onset)
COMMENT 'What the window of each day says of the episodes that began or ended in its last week. Events are folded from these';

CREATE TABLE IF NOT EXISTS event_detector_changepoints (
    probe_asn UInt32 COMMENT 'Zero where networks are pooled',
    probe_cc LowCardinality(String),
    domain String COMMENT 'A target or a site; empty for a shutdown',
    ts DateTime64(3, 'UTC') COMMENT 'The start of the hour in which the detector fired',
    count_isp_resolver Nullable(UInt32),
    count_other_resolver Nullable(UInt32),
    count Nullable(UInt32) COMMENT 'The votes of that hour',
    dns_isp_blocked Nullable(Float32) COMMENT 'The share of those votes that were blocked at this layer, as for the next four',
    dns_other_blocked Nullable(Float32),
    tcp_blocked Nullable(Float32),
    tls_blocked Nullable(Float32),
    http_blocked Nullable(Float32),
    change_dir Nullable(Int8) COMMENT '1 for more blocking and -1 for less',
    s_pos Nullable(Float32),
    s_neg Nullable(Float32),
    current_state LowCardinality(String) COMMENT 'ok or blk, before the change',
    h Nullable(Float32),
    block_type LowCardinality(String) COMMENT 'The name of one of the five shares, or shutdown',
    scope LowCardinality(String),
    changed_at DateTime('UTC') COMMENT 'The estimated time of the change',
    witness String COMMENT 'The uid of the first measurement after it',
    day DateTime('UTC') DEFAULT toStartOfDay(ts),
    row_version UInt64,
    is_deleted UInt8
) ENGINE = ReplacingMergeTree(row_version, is_deleted) ORDER BY (day, probe_cc, domain, probe_asn, scope, block_type, ts, changed_at)
COMMENT 'Each declared start and end of blocking in a series, by layer';

CREATE TABLE IF NOT EXISTS event_detector_cusums (
    probe_asn UInt32 COMMENT 'Zero where networks are pooled',
    probe_cc LowCardinality(String),
    domain String,
    ts DateTime64(3, 'UTC') COMMENT 'The last hour in which the series had a vote',
    dns_isp_blocked_current_state LowCardinality(String),
    dns_isp_blocked_s_pos Nullable(Float64),
    dns_isp_blocked_s_neg Nullable(Float64),
    dns_isp_blocked_last_change Int8,
    dns_isp_blocked_last_ts Nullable(DateTime64(3, 'UTC')),
    dns_other_blocked_current_state LowCardinality(String),
    dns_other_blocked_s_pos Nullable(Float64),
    dns_other_blocked_s_neg Nullable(Float64),
    dns_other_blocked_last_change Int8,
    dns_other_blocked_last_ts Nullable(DateTime64(3, 'UTC')),
    tcp_blocked_current_state LowCardinality(String),
    tcp_blocked_s_pos Nullable(Float64),
    tcp_blocked_s_neg Nullable(Float64),
    tcp_blocked_last_change Int8,
    tcp_blocked_last_ts Nullable(DateTime64(3, 'UTC')),
    tls_blocked_current_state LowCardinality(String),
    tls_blocked_s_pos Nullable(Float64),
    tls_blocked_s_neg Nullable(Float64),
    tls_blocked_last_change Int8,
    tls_blocked_last_ts Nullable(DateTime64(3, 'UTC')),
    http_blocked_current_state LowCardinality(String),
    http_blocked_s_pos Nullable(Float64),
    http_blocked_s_neg Nullable(Float64),
    http_blocked_last_change Int8,
    http_blocked_last_ts Nullable(DateTime64(3, 'UTC')),
    is_blocked Bool,
    day DateTime('UTC') DEFAULT toStartOfDay(ts),
    row_version UInt64,
    is_deleted UInt8
) ENGINE = ReplacingMergeTree(row_version, is_deleted) ORDER BY (day, probe_cc, domain, probe_asn)
COMMENT 'Each series that is blocked at the end of a day, or ceased to be during it. Detection never reads this';

CREATE TABLE IF NOT EXISTS folded_events (
    event_id String COMMENT 'A function of the data alone',
    kind LowCardinality(String) COMMENT 'blocking, shutdown, standing, site_down, server_refusal, probe_defect, network_fault or rule_change',
    probe_cc LowCardinality(String),
    targets Array(String),
    asns Array(UInt32),
    layers Array(String),
    started_at DateTime('UTC') COMMENT 'The estimated onset; for a standing block, when it was first seen',
    detected_at DateTime('UTC') COMMENT 'The end of the first hour of data with which it is declared',
    ended_at Nullable(DateTime('UTC')),
    status LowCardinality(String) COMMENT 'ongoing, ended or retracted',
    end_detected_at Nullable(DateTime('UTC')),
    last_detected_at DateTime('UTC') COMMENT 'When the latest of its episodes was declared',
    is_national Bool COMMENT 'A shutdown of the whole country, or a block on three networks or more',
    sites Array(String),
    mechanisms Array(String),
    categories Array(String) COMMENT 'The codes of its targets in the global test list and in that of the country',
    confidence LowCardinality(String) COMMENT 'high, medium or low',
    n_observers UInt32 COMMENT 'The most that saw one target blocked; for a shutdown, the sessions that are missing',
    share_before Float32 COMMENT 'Of votes that were blocked, in the series with the most observers',
    share_during Float32 COMMENT 'The same; for a shutdown, of the expected sessions that are missing',
    witnesses_before Array(String) COMMENT 'Uids of measurements that worked just before the onset',
    witnesses_during Array(String) COMMENT 'Uids of the first that were blocked',
    witnesses_after Array(String) COMMENT 'Uids of the first that worked again',
    digest String,
    row_version UInt64,
    is_deleted UInt8
) ENGINE = ReplacingMergeTree(row_version, is_deleted) ORDER BY event_id
COMMENT 'Tier 5 as the fold writes it. Read it through the view events';

CREATE TABLE IF NOT EXISTS event_marks (
    event_id String,
    mark LowCardinality(String) COMMENT 'confirmed or false; empty takes a mark back',
    note String,
    marked_at DateTime64(6, 'UTC') DEFAULT now64(6),
    kind LowCardinality(String) COMMENT 'This and the rest describe the event as it was, to find it after it has moved',
    probe_cc LowCardinality(String),
    sites Array(String),
    asns Array(UInt32),
    started_at DateTime('UTC'),
    last_detected_at DateTime('UTC'),
    ended_at Nullable(DateTime('UTC'))
) ENGINE = ReplacingMergeTree ORDER BY (event_id, marked_at)
COMMENT 'What operators said of events. It cannot be rebuilt';

-- A mark follows its event: it holds for one of the same sites, or a shutdown, that began while the marked one was known to last.
CREATE VIEW IF NOT EXISTS events AS
WITH
    (SELECT groupArray((marked_at, event_id, toString(probe_cc), sites, started_at, last_detected_at, toString(mark), note, toString(kind))) FROM event_marks) AS marks,
    arrayLast(m -> true, arraySort(arrayFilter(
        m -> m.2 = event_id OR (
            m.3 = probe_cc AND m.9 = kind AND (hasAny(m.4, sites) OR kind = 'shutdown')
            AND started_at <= m.6 AND m.5 <= coalesce(ended_at, last_detected_at + INTERVAL 7 DAY)
        ),
        marks
    ))) AS latest
SELECT * EXCEPT (digest, row_version, is_deleted), latest.7 AS mark, latest.8 AS mark_note
FROM folded_events FINAL;
