-- Copies that detection made of tier 2. `votes` and `source_hours` take their place.
DROP TABLE IF EXISTS hourly_votes SYNC;
DROP TABLE IF EXISTS hourly_sessions SYNC;

ALTER TABLE event_detector_episodes MODIFY COMMENT 'What the first release reported on each day. It is kept as it was, and no longer written or read';

CREATE OR REPLACE VIEW measurement_votes AS
SELECT
    probe_cc, target, probe_asn, resolver_asn, measurement_start_time, measurement_uid, measurement_id,
    test_name, test_version, software_name, software_version, network_type, mechanism,
    rule_set, analysis_rules_version, fingerprints_snapshot,
    multiIf(notEmpty(probe_id), 'probe', session_id != '' OR report_id != '', 'session', 'measurement') AS observer_kind,
    sipHash64(probe_cc, multiIf(notEmpty(probe_id), toString(probe_id), session_id != '', session_id, report_id != '', report_id, measurement_id)) AS observer,
    multiIf(dns_class = 'blocked', 'dns', tcp_class = 'blocked', 'tcp', tls_class = 'blocked', 'tls', http_class = 'blocked', 'http', '') AS layer,
    multiIf(layer = 'dns', top_dns_failure, layer = 'tcp', top_tcp_failure, layer = 'tls', top_tls_failure, layer = 'http', top_http_failure, NULL) AS failure,
    multiIf(
        verdict IN ('blocked', 'likely_blocked', 'impaired'), 'blocked',
        verdict = 'down', 'down',
        verdict != 'ok', 'unknown',
        rule_set != '' OR http_class = 'ok', 'ok',
        -- An imported row has only scores. A failure that they could not judge is no sign that the site works.
        top_http_failure IS NOT NULL, 'unknown',
        tls_class = 'ok' OR coalesce(top_dns_failure, top_tcp_failure, top_tls_failure) IS NULL, 'ok',
        'unknown'
    ) AS vote,
    input, address, handshake_ms, fetch_ms
FROM analysis_web_measurement FINAL
WHERE probe_asn != 0 AND probe_cc NOT IN ('', 'ZZ') AND target != '';

CREATE TABLE IF NOT EXISTS votes (
    probe_cc LowCardinality(String),
    service_id UInt64 COMMENT 'A hash of the service, by which its votes lie together',
    probe_asn UInt32,
    hour DateTime('UTC'),
    subject_id UInt64 COMMENT 'A hash of the target and, in a row for one page, its input',
    observer UInt64 COMMENT 'A hash of the probe id, else of the session',
    target String CODEC(ZSTD(1)),
    input String COMMENT 'The page, if only one was measured' CODEC(ZSTD(1)),
    is_page Bool COMMENT 'An observer that tried several pages of a target also has a row for each',
    vote Enum8('excluded' = 0, 'unknown' = 1, 'down' = 2, 'ok' = 3, 'slow' = 4, 'refused' = 5, 'blocked' = 6),
    target_id UInt64 COMMENT 'A hash of the target',
    page_id UInt64 COMMENT 'A hash of the target and input',
    second UInt16 COMMENT 'Into the hour. This and what follows are of the first measurement that agrees with the vote',
    layer LowCardinality(String),
    mechanism LowCardinality(String),
    resolver_asn UInt32,
    address String CODEC(ZSTD(1)),
    took_ms UInt32 COMMENT 'The handshake and the fetch together; zero if not timed',
    observer_kind Enum8('probe' = 1, 'session' = 2, 'measurement' = 3),
    software_version LowCardinality(String),
    device UInt32 COMMENT 'A hash of all that tells one device from another when it sends no id',
    rules_id UInt32 COMMENT 'A hash of the rules that judged it',
    fingerprints_id UInt32 COMMENT 'The same for the fingerprints',
    witness String COMMENT 'Its uid' CODEC(ZSTD(1)),
    is_cut_off Bool COMMENT 'The observer tried several targets in this hour, and none worked',
    n_measurements UInt32 COMMENT 'Rows of tier 2, whether or not they may vote; so are the next three',
    n_blocked UInt32,
    n_slow UInt32,
    n_refused UInt32,
    content UInt32 COMMENT 'A hash of the row, for digests',
    row_version UInt64,
    is_deleted UInt8,
    -- For a look at one target in all countries, which would otherwise read from every part of the table.
    PROJECTION by_target (SELECT target_id, probe_cc, hour, is_page, vote, software_version, content, row_version, is_deleted ORDER BY target_id, hour)
) ENGINE = ReplacingMergeTree(row_version, is_deleted)
PARTITION BY toMonday(hour) ORDER BY (probe_cc, service_id, probe_asn, hour, subject_id, observer)
SETTINGS index_granularity = 512, min_compress_block_size = 4096, deduplicate_merge_projection_mode = 'rebuild'
COMMENT 'What each observer found of each target in each hour. An hour that is stale or missing is cast again from tier 2';

CREATE OR REPLACE VIEW observer_votes AS
SELECT
    probe_cc, target, probe_asn, hour AS ts_hour, observer, toString(v.observer_kind) AS observer_kind, resolver_asn,
    software_version, toUInt64(v.n_measurements) AS n_measurements, if(v.vote = 'blocked', 'blocked', 'ok') AS vote,
    toString(v.layer) AS layer, witness, mechanism
FROM votes AS v FINAL
WHERE NOT is_page AND v.vote IN ('ok', 'slow', 'blocked');

CREATE TABLE IF NOT EXISTS source_hours (
    hour DateTime('UTC'),
    probe_cc LowCardinality(String),
    probe_asn UInt32,
    source UInt64 COMMENT 'A hash of the probe id, else of the kind of device',
    n_observers UInt32 COMMENT 'One for a probe id; else its sessions',
    row_version UInt64,
    is_deleted UInt8
) ENGINE = ReplacingMergeTree(row_version, is_deleted)
PARTITION BY toYYYYMM(hour) ORDER BY (hour, probe_cc, probe_asn, source)
COMMENT 'Who sent measurements of any test promptly from each network in each hour. It is rebuilt with the votes';

CREATE TABLE IF NOT EXISTS ledger_votes (
    hour DateTime('UTC'),
    digest String COMMENT 'Of the inputs, taken before they were read; empty while the hour is being cast',
    n_votes UInt32,
    n_sources UInt32,
    sources_digest UInt64,
    countries Array(LowCardinality(String)),
    counts Array(UInt32) COMMENT 'The votes of each of those countries',
    digests Array(UInt64) COMMENT 'Of the votes of each',
    row_version UInt64
) ENGINE = ReplacingMergeTree(row_version) ORDER BY hour
COMMENT 'The hours whose votes were cast, and what came of it';

CREATE TABLE IF NOT EXISTS ledger_days (
    step LowCardinality(String) COMMENT 'detect or fold',
    probe_cc LowCardinality(String) COMMENT 'Empty for the shutdowns of all countries',
    day DateTime('UTC'),
    status Enum8('started' = 0, 'failed' = 1, 'done' = 2),
    digest String COMMENT 'Of the inputs, taken before they were read',
    error String,
    n_blocks UInt32 COMMENT 'The rows that it wrote to event_detector_blocks',
    output Int64 COMMENT 'A digest of those rows',
    n_changepoints UInt32 COMMENT 'The rows that it wrote to event_detector_changepoints',
    open_change Int64 COMMENT 'By how much they changed the digest of the open blocks',
    compared Array(String) COMMENT 'The targets that were looked up in other countries',
    compared_digest Int64 COMMENT 'Of what was found there',
    world_digest Int64 COMMENT 'Of all votes of the days looked at. While it holds, so does compared_digest',
    journal String COMMENT 'What each hour did, as JSON, so that a later run can go on from any. It is a cache' CODEC(ZSTD(1)),
    row_version UInt64,
    sequence UInt64 MATERIALIZED row_version * 4 + toUInt8(status)
) ENGINE = ReplacingMergeTree(sequence) ORDER BY (step, probe_cc, day)
COMMENT 'The latest attempt of detection, and of the fold, on each country and day';

CREATE TABLE IF NOT EXISTS event_detector_blocks (
    probe_cc LowCardinality(String),
    day DateTime('UTC'),
    block_id String,
    event_id String,
    kind LowCardinality(String),
    target String COMMENT 'Empty for a shutdown',
    input String,
    probe_asn UInt32,
    service String,
    failure LowCardinality(String) COMMENT 'blocked, slow, refused or silent',
    symptom LowCardinality(String) COMMENT 'The family of mechanisms from which its dates come',
    layers Array(LowCardinality(String)),
    resolvers Array(UInt32) COMMENT 'For a block in DNS, the resolvers that it reaches; empty for all',
    software_version LowCardinality(String) COMMENT 'For a defect of the probe, the release that it reaches; empty for all',
    address String,
    has_onset Bool,
    is_national Bool COMMENT 'A shutdown that was found in the whole country',
    starts Array(UInt32) COMMENT 'Of each interval, in Unix seconds',
    ends Array(UInt32) COMMENT 'The same; one fewer while it is open',
    event_started_at DateTime('UTC'),
    detected_at DateTime('UTC'),
    last_detected_at DateTime('UTC') COMMENT 'When its latest interval was declared',
    end_detected_at Nullable(DateTime('UTC')),
    evidence Float32 COMMENT 'The log likelihood ratio at which it was declared',
    n_expected UInt32 COMMENT 'For a shutdown, the sessions that were due',
    n_seen UInt32 COMMENT 'For a shutdown, those that came',
    is_withdrawn Bool COMMENT 'It did not hold up',
    is_shutdown Bool MATERIALIZED failure = 'silent',
    row_version UInt64,
    is_deleted UInt8
) ENGINE = ReplacingMergeTree(row_version, is_deleted) ORDER BY (probe_cc, day, block_id)
COMMENT 'Each block as it stood at the end of each day on which it changed. The latest rows before a day are its checkpoint';

CREATE TABLE IF NOT EXISTS folded_blocks (
    block_id String COMMENT 'A function of the data alone',
    event_id String,
    kind LowCardinality(String) COMMENT 'As in events',
    probe_cc LowCardinality(String),
    probe_asn UInt32,
    target String COMMENT 'Empty for a shutdown',
    site String,
    service String COMMENT 'One name for an app and its sites',
    input String COMMENT 'The URL if only that page is blocked, else empty',
    categories Array(String),
    started_at DateTime('UTC') COMMENT 'The estimated onset; without has_onset, when it was first seen',
    has_onset Bool COMMENT 'Whether the target was seen to work on this network before',
    ended_at Nullable(DateTime('UTC')) COMMENT 'Null until access is seen again',
    interval_starts Array(DateTime('UTC')) COMMENT 'Several if it recurred',
    interval_ends Array(DateTime('UTC')) COMMENT 'One fewer while it lasts',
    detected_at DateTime('UTC'),
    last_detected_at DateTime('UTC') COMMENT 'When its latest interval was declared',
    end_detected_at Nullable(DateTime('UTC')),
    last_blocked_at DateTime('UTC') COMMENT 'The last vote that showed it',
    last_measured_at DateTime('UTC') COMMENT 'The last vote on this target and network, up to when the end was declared',
    mechanism LowCardinality(String) COMMENT 'The commonest among its own failed measurements',
    layers Array(String),
    n_measurements UInt64 COMMENT 'Rows of tier 2 from started_at to ended_at; for a shutdown, the sessions that were due',
    n_blocked UInt64 COMMENT 'Of those, the ones that are blocked, likely_blocked or impaired',
    n_failed UInt64 COMMENT 'As n_blocked; but the slow ones if it is throttled, the refused ones in a refusal, the missing ones in a shutdown',
    n_observers UInt32 COMMENT 'Distinct observers of those failures',
    n_before UInt64 COMMENT 'Rows of tier 2 in the 30 days before started_at',
    n_failed_before UInt64,
    witness_before String COMMENT 'The uid of the last measurement that worked before it',
    witness_during String COMMENT 'Of the first that shows its mechanism',
    witness_after String COMMENT 'Of the first that worked again',
    is_national Bool COMMENT 'A shutdown that was found in the whole country',
    day DateTime('UTC') COMMENT 'Of its latest row in event_detector_blocks',
    row_version UInt64,
    is_deleted UInt8
) ENGINE = ReplacingMergeTree(row_version, is_deleted) ORDER BY (probe_cc, block_id)
COMMENT 'One target on one network, from its onset to its end, as the fold writes it. Read it through the view blocks';

CREATE VIEW IF NOT EXISTS blocks AS
WITH (SELECT max(hour) FROM ledger_votes WHERE n_votes > 0 AND hour <= now()) AS newest_hour
SELECT
    * EXCEPT (is_national, day, row_version, is_deleted),
    multiIf(ended_at IS NOT NULL, 'ended', kind != 'shutdown' AND last_measured_at + INTERVAL 7 DAY < newest_hour, 'unmeasured', 'ongoing') AS status
FROM folded_blocks FINAL;

ALTER TABLE folded_events
    ADD COLUMN IF NOT EXISTS n_blocks UInt32 COMMENT 'Zero in an event of the first release that is not yet detected again',
    ADD COLUMN IF NOT EXISTS n_intervals UInt32 COMMENT 'The most that one of its blocks has had; more than one if it recurs',
    ADD COLUMN IF NOT EXISTS n_measurements UInt64 COMMENT 'The sum over its blocks, as are the next three',
    ADD COLUMN IF NOT EXISTS n_failed UInt64,
    ADD COLUMN IF NOT EXISTS n_before UInt64,
    ADD COLUMN IF NOT EXISTS n_failed_before UInt64,
    ADD COLUMN IF NOT EXISTS last_blocked_at DateTime('UTC') DEFAULT last_detected_at,
    ADD COLUMN IF NOT EXISTS last_measured_at DateTime('UTC') DEFAULT last_detected_at,
    ADD COLUMN IF NOT EXISTS freed_sites Array(String) COMMENT 'Those of its sites that work again',
    ADD COLUMN IF NOT EXISTS inputs Array(String) COMMENT 'The blocked pages, if it is only of single pages';

ALTER TABLE folded_events
    COMMENT COLUMN kind 'blocking, shutdown, standing, or one of the kinds that something else explains',
    COMMENT COLUMN last_detected_at 'When the latest of its blocks, or of their intervals, was declared',
    COMMENT COLUMN n_observers 'The most that saw one site fail; for a shutdown, the sessions that are missing',
    COMMENT COLUMN share_before 'n_failed_before over n_before',
    COMMENT COLUMN share_during 'n_failed over n_measurements';

-- A mark follows its event: it holds for one of the same sites, or a shutdown, that began while the marked one was known to last.
CREATE OR REPLACE VIEW events AS
WITH
    (SELECT max(hour) FROM ledger_votes WHERE n_votes > 0 AND hour <= now()) AS newest_hour,
    (SELECT groupArray((marked_at, event_id, toString(probe_cc), sites, started_at, last_detected_at, toString(mark), note, toString(kind))) FROM event_marks) AS marks,
    arrayLast(m -> true, arraySort(arrayFilter(
        m -> m.2 = event_id OR (
            m.3 = probe_cc AND m.9 = kind AND (hasAny(m.4, sites) OR kind = 'shutdown')
            AND started_at <= m.6 AND m.5 <= coalesce(ended_at, last_detected_at + INTERVAL 7 DAY)
        ),
        marks
    ))) AS latest
SELECT
    * EXCEPT (digest, row_version, is_deleted), latest.7 AS mark, latest.8 AS mark_note,
    toBool(status = 'ongoing' AND kind != 'shutdown' AND n_blocks > 0 AND last_measured_at + INTERVAL 7 DAY < newest_hour) AS is_unmeasured
FROM folded_events FINAL;

-- What the first release had seen and not thought worth an alert is no news. While alerts are paused, it may still be.
INSERT INTO ledger_steps (step, unit, status, row_version)
SELECT 'upgrade', max(unit) + 3600, 'done', 1 FROM ledger_steps
WHERE step = 'survey' AND unit <= now()
    AND (SELECT argMax(toString(entry), sequence) FROM alert_log WHERE entry IN ('paused', 'resumed')) != 'paused'
    AND toStartOfDay(unit) IN (SELECT unit FROM ledger_steps WHERE step = 'fold')
HAVING count() > 0;
