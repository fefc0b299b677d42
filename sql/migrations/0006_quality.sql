CREATE TABLE IF NOT EXISTS faulty_measurements (
    ts DateTime64(3, 'UTC') COMMENT 'When the measurement, or the last of the burst, arrived',
    type LowCardinality(String) COMMENT 'volume, time_inconsistency_future or time_inconsistency_past',
    uid UUID COMMENT 'A function of the finding, so a rerun adds no row',
    probe_cc LowCardinality(String),
    probe_asn UInt32,
    details String COMMENT 'JSON',
    start_hour DateTime('UTC'),
    measurement_ids Array(String) COMMENT 'The measurements that the finding is about',
    is_excluded UInt8 COMMENT 'Whether detection leaves them out. A late upload is recorded but is no fault',
    row_version UInt64,
    is_deleted UInt8
) ENGINE = ReplacingMergeTree(row_version, is_deleted) ORDER BY (start_hour, uid)
COMMENT 'Bursts of measurements, and clocks that disagree with the time of arrival';
