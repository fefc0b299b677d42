-- Records filters for each destination that was logged without them. A subscription's own filters are unknown, so it gets
-- a country that matches nothing, and is owed only follow-ups until a run with its settings records the real ones.
-- The entries sort before all others, so that they override no later `added` or `forgotten`.
INSERT INTO alert_log (logged_at, entry, destinations, subscription, sequence)
SELECT
    first_logged, 'added', [name],
    concat(
        '{"channel":', toJSONString(name), ',"countries":', if(position(name, ':') > 0, '[""]', '[]'),
        ',"categories":[],"targets":[],"standing":false,"suspected":false,"reviewed":false}'
    ),
    (SELECT min(sequence) FROM alert_log) - row_number() OVER (ORDER BY first_logged DESC, name)
FROM (
    SELECT name, min(logged_at) AS first_logged
    FROM alert_log ARRAY JOIN destinations AS name
    WHERE entry NOT IN ('sent', 'failed', 'test')
    GROUP BY name
    HAVING max(subscription) = ''
);

ALTER TABLE alert_log
    MODIFY COMMENT 'Every alert, each attempt to deliver it, and each pause. It is append-only, and cannot be rebuilt',
    COMMENT COLUMN loaded_hours 'How many hours of tier 2 the event was based on. It is not retracted while fewer are loaded';

ALTER TABLE analysis_history
    COMMENT COLUMN row_version 'When it was last scored with this result, in microseconds; zero if imported';

ALTER TABLE analysis_targets
    COMMENT COLUMN n_writes 'Rows ever written, including repeats. Use it to rank names, not as a count';

ALTER TABLE analysis_web_measurement
    COMMENT COLUMN row_digest 'A hash of the columns that detection reads. Unlike row_version, it stays the same if a rescore changes nothing';

ALTER TABLE block_marks
    COMMENT COLUMN author 'Who made the mark; empty if not recorded. Only reviewers may read it';

ALTER TABLE event_marks
    COMMENT COLUMN author 'Who made the mark; empty if not recorded. Only reviewers may read it';

ALTER TABLE event_detector_episodes
    MODIFY COMMENT 'Episodes from a detector that has been replaced. They are kept and backed up, but no longer written or read';

ALTER TABLE event_detector_blocks
    COMMENT COLUMN n_expected 'For a shutdown, the expected number of sessions',
    COMMENT COLUMN n_seen 'For a shutdown, the observed number of sessions';

ALTER TABLE faulty_measurements
    COMMENT COLUMN uid 'Derived from the fault, so that a rerun adds no row',
    COMMENT COLUMN measurement_ids 'The measurements that have the fault';

ALTER TABLE folded_blocks
    MODIFY COMMENT 'One target on one network, from its onset to its end, as the roll-up writes it. Read it through the view blocks';

ALTER TABLE folded_events
    MODIFY COMMENT 'Events as the roll-up writes them. Read them through the view events',
    COMMENT COLUMN n_blocks 'Its rows in blocks. Zero if it was stored without blocks and its day has not been detected again';

ALTER TABLE ledger_days
    MODIFY COMMENT 'The latest attempt of detection, and of the roll-up, on each country and day',
    COMMENT COLUMN step 'The value detect, or the value fold for the roll-up into blocks and events';

ALTER TABLE ledger_ingests
    COMMENT COLUMN sha256 'The checksum of a local file, whose ETag says only when it changed. Empty for an object in S3, or if not recorded';

ALTER TABLE ledger_objects
    COMMENT COLUMN location 'An absolute path, or s3://bucket/key. Empty if not recorded';

ALTER TABLE ledger_receipts
    MODIFY COMMENT 'How many rows each entry of an object gave, which verify compares with the tables. Totals would not be enough, since copies of a measurement share their rows';

ALTER TABLE ledger_votes
    MODIFY COMMENT 'The hours whose votes were built, and the result of each attempt',
    COMMENT COLUMN digest 'A hash of the inputs, taken before they were read; empty while the votes of the hour are being built';

ALTER TABLE measurement_uids
    COMMENT COLUMN arrival_time 'When the copy with this uid arrived. Zero if not recorded';

ALTER TABLE measurements
    COMMENT COLUMN test_start_time 'The start of its run. If that was not recorded, the start of the measurement',
    COMMENT COLUMN arrival_precision 'Whether arrival_time comes from a uid, from the hour or day in the key, or else from the start time';

ALTER TABLE obs_web
    COMMENT COLUMN test_runtime 'The seconds that the whole measurement took. Zero if not recorded';

ALTER TABLE oddities
    MODIFY COMMENT 'Mismatches with the control: each page, redirect, address and certificate that a probe was shown and its control was not. Those that many sites share are candidates for a fingerprint';

ALTER TABLE votes
    MODIFY COMMENT 'How each observer voted on each target in each hour. An hour that is stale or missing is built again from tier 2',
    COMMENT COLUMN service_id 'A hash of the service. It is in the sort key, so that the votes of a service are stored together';
