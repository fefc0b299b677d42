-- What the last release had seen and not thought worth an alert is no news. While alerts are paused, it may still be.
INSERT INTO ledger_steps (step, unit, status, row_version)
SELECT 'upgrade', max(unit) + 3600, 'done', 1 FROM ledger_steps
WHERE step = 'survey' AND unit <= now()
    AND (SELECT argMax(toString(entry), sequence) FROM alert_log WHERE entry IN ('paused', 'resumed')) != 'paused'
    AND toStartOfDay(unit) IN (SELECT day FROM ledger_days WHERE step = 'fold')
HAVING count() > 0;

-- Every day is detected again. Its results stay until then.
TRUNCATE TABLE ledger_days;
DROP TABLE IF EXISTS ledger_journals SYNC;
DROP TABLE IF EXISTS block_weeks SYNC;

ALTER TABLE ledger_days
    DROP COLUMN IF EXISTS open_change, DROP COLUMN IF EXISTS compared, DROP COLUMN IF EXISTS compared_digests,
    DROP COLUMN IF EXISTS world_digests, DROP COLUMN IF EXISTS is_empty;
ALTER TABLE ledger_days
    COMMENT COLUMN step 'detect, or fold for the roll-up into blocks and events',
    COMMENT COLUMN probe_cc '',
    COMMENT COLUMN output 'A digest of its votes and its decisions. The sum over the days before names a checkpoint';
ALTER TABLE ledger_steps DROP COLUMN IF EXISTS by_country;
ALTER TABLE ledger_votes
    DROP COLUMN IF EXISTS versions, DROP COLUMN IF EXISTS is_partial, DROP COLUMN IF EXISTS failures,
    ADD COLUMN IF NOT EXISTS error String COMMENT 'Why the last attempt failed';

ALTER TABLE votes DROP PROJECTION IF EXISTS by_target;
ALTER TABLE votes
    DROP COLUMN IF EXISTS cast_from, DROP COLUMN IF EXISTS took_ms, DROP COLUMN IF EXISTS is_cut_off,
    ADD COLUMN IF NOT EXISTS has_pages Bool COMMENT 'It sums up several pages, each of which has a row too',
    ADD COLUMN IF NOT EXISTS address_asn UInt32 COMMENT 'The AS that announces the address; zero if not known',
    ADD COLUMN IF NOT EXISTS fingerprinted_at DateTime('UTC') COMMENT 'For a blockpage, when the fingerprint that matched it was added';
ALTER TABLE votes
    COMMENT COLUMN device 'A hash of all that tells one device from another when it sends no id. Its resolver may change',
    COMMENT COLUMN n_measurements 'Rows of tier 2 that may vote; so are the next three';

CREATE TABLE IF NOT EXISTS detector_checkpoints (
    probe_cc LowCardinality(String),
    day DateTime('UTC') COMMENT 'It holds what was known at the start of this day',
    basis String COMMENT 'A digest of the parameters and of all earlier days. The row is used while that holds',
    state String COMMENT 'Baselines, recent votes and open blocks, as JSON' CODEC(ZSTD(1)),
    expires DateTime('UTC') COMMENT 'One in each month is kept, and the others for 30 days',
    row_version UInt64
) ENGINE = ReplacingMergeTree(row_version) PARTITION BY toYYYYMM(day) ORDER BY (day, probe_cc)
TTL expires SETTINGS index_granularity = 1
COMMENT 'What the model remembers of each country, so that a run need not begin at its first day. It is a cache';

ALTER TABLE event_detector_blocks
    ADD COLUMN IF NOT EXISTS is_new Bool COMMENT 'It is standing, and was first seen after its country had been measured for a week',
    ADD COLUMN IF NOT EXISTS scopes Array(Tuple(kind String, scope String, score Float32)) COMMENT 'The hypotheses that were weighed when its latest interval was declared, the best first';
ALTER TABLE event_detector_blocks COMMENT COLUMN address 'The address or provider that is blocked, if the target is collateral';

ALTER TABLE folded_blocks
    DROP COLUMN IF EXISTS folded_from,
    ADD COLUMN IF NOT EXISTS cause String COMMENT 'The address, prefix or AS that is blocked, if the target is collateral',
    ADD COLUMN IF NOT EXISTS software_version LowCardinality(String) COMMENT 'For a defect of the probe, the release that has it',
    ADD COLUMN IF NOT EXISTS is_new Bool COMMENT 'It is standing, and was first seen after its country had been measured for a week',
    ADD COLUMN IF NOT EXISTS scopes Array(Tuple(kind String, scope String, score Float32)) COMMENT 'The hypotheses that were weighed when its latest interval was declared, the best first';
ALTER TABLE folded_blocks COMMENT COLUMN n_measurements 'Rows of tier 2 from started_at to ended_at that are not set aside; for a shutdown, the sessions that were due';

ALTER TABLE folded_events
    ADD COLUMN IF NOT EXISTS causes Array(String) COMMENT 'The address, prefix or AS that is blocked, if its sites are collateral',
    ADD COLUMN IF NOT EXISTS is_new Bool COMMENT 'It is standing, and was first seen after its country had been measured for a week';
ALTER TABLE folded_events COMMENT COLUMN confidence 'high or medium; low for what is only suspected';

CREATE TABLE IF NOT EXISTS former_events (
    event_id String,
    event String COMMENT 'The event as it last was, in JSON',
    row_version UInt64
) ENGINE = ReplacingMergeTree(row_version) ORDER BY event_id
COMMENT 'The events that detection no longer finds under their id, so that a link to one still leads somewhere. It cannot be rebuilt';

-- A view keeps the columns that its table had when it was made, so these two are made again, unchanged.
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
