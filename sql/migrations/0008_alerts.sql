CREATE TABLE IF NOT EXISTS alert_log (
    logged_at DateTime64(6, 'UTC'),
    entry LowCardinality(String) COMMENT 'announced, revised, ended, retracted, heartbeat or test; then sent or failed for each attempt; paused, resumed, or added for a new destination',
    alert_id String COMMENT 'Joins an alert to its attempts',
    event_id String COMMENT 'The id under which the event was first announced',
    probe_cc LowCardinality(String),
    event String COMMENT 'The event as it then was, in JSON',
    destinations Array(String) COMMENT 'Names, never addresses: those that an alert is owed to, or the one of an attempt',
    detail String COMMENT 'What changed, why an attempt failed, or the reason of a pause',
    retry_at DateTime('UTC') COMMENT 'After a failure, the earliest time of the next attempt',
    loaded_hours UInt32 COMMENT 'How many hours of tier 2 lay behind the event. With fewer, it is not retracted',
    loaded_measurements UInt64 COMMENT 'The same for ingested measurements',
    sequence UInt64 COMMENT 'Orders the entries, by the clock of the database'
) ENGINE = ReplacingMergeTree ORDER BY (sequence, entry, alert_id)
COMMENT 'All that was announced, each attempt to deliver it, and each pause. Append-only, and it cannot be rebuilt';
