ALTER TABLE alert_log
    ADD COLUMN IF NOT EXISTS watch String COMMENT 'The destination, and the service, whose part of the event this entry follows; empty for the whole event';

ALTER TABLE alert_log
    COMMENT COLUMN entry 'announced, revised, ended, retracted, corrected, heartbeat or test; then sent or failed for each attempt; paused, resumed, or added for a new destination';

CREATE TABLE IF NOT EXISTS block_marks (
    block_id String,
    mark LowCardinality(String) COMMENT 'confirmed or false; empty takes a mark back',
    note String,
    marked_at DateTime64(6, 'UTC') DEFAULT now64(6),
    probe_cc LowCardinality(String) COMMENT 'This and the rest describe the block as it was, to find it after it has moved',
    probe_asn UInt32,
    target String,
    input String,
    layers Array(String),
    started_at DateTime('UTC'),
    last_blocked_at DateTime('UTC')
) ENGINE = ReplacingMergeTree ORDER BY (block_id, marked_at)
COMMENT 'What operators said of single blocks. It cannot be rebuilt';

-- A mark follows its block: it holds for one in the same place and layer that overlaps what was known of the marked one.
CREATE OR REPLACE VIEW blocks AS
WITH
    (SELECT max(hour) FROM ledger_votes WHERE n_votes > 0 AND hour <= now()) AS newest_hour,
    arrayLast(m -> m.2 = block_id OR (
        (hasAny(m.3, layers) OR empty(layers)) AND started_at <= m.5 AND m.4 <= last_blocked_at
    ), own_marks) AS own,
    event_mark != 'false' AND own.6 != '' AS has_own_mark
SELECT
    * EXCEPT (is_national, day, row_version, is_deleted, own_marks, event_mark, event_note),
    multiIf(ended_at IS NOT NULL, 'ended', kind != 'shutdown' AND last_measured_at + INTERVAL 7 DAY < newest_hour, 'unmeasured', 'ongoing') AS status,
    if(has_own_mark, own.6, event_mark) AS mark, if(has_own_mark, own.7, event_note) AS mark_note,
    if(own.2 = '', NULL, own.1) AS marked_at
FROM (
    SELECT * FROM folded_blocks AS b FINAL
    LEFT JOIN (
        SELECT
            probe_cc, probe_asn, target, input,
            arraySort(groupArray((marked_at, block_id, layers, started_at, last_blocked_at, toString(mark), note))) AS own_marks
        FROM block_marks GROUP BY probe_cc, probe_asn, target, input
    ) AS of_place USING (probe_cc, probe_asn, target, input)
) AS placed
LEFT JOIN (
    SELECT event_id, mark AS event_mark, mark_note AS event_note FROM events
    WHERE probe_cc IN (SELECT probe_cc FROM event_marks) AND mark != ''
) AS of_event USING event_id;

CREATE TABLE IF NOT EXISTS exclusions (
    exclusion_id String,
    subject Enum8('object' = 1, 'probe' = 2, 'release' = 3, 'network' = 4),
    value String COMMENT 'The key; the probe id, else the session; the version, after the software and a slash if only one is meant; the AS number',
    probe_cc LowCardinality(String) COMMENT 'Empty for all countries',
    since DateTime('UTC') COMMENT 'With until, the half-open range of start times',
    until DateTime('UTC'),
    measurement_ids Array(String) COMMENT 'Those of an object, so that it holds after a rebuild too' CODEC(ZSTD(1)),
    reason String,
    excluded_at DateTime('UTC'),
    withdrawn_at Nullable(DateTime('UTC')) COMMENT 'When it was taken back',
    row_version UInt64
) ENGINE = ReplacingMergeTree(row_version) ORDER BY exclusion_id
COMMENT 'The measurements that an operator has set aside, which cast no vote. It cannot be rebuilt';
