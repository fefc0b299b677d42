ALTER TABLE measurements
    ADD COLUMN IF NOT EXISTS test_start_time DateTime('UTC') DEFAULT toDateTime(measurement_start_time) COMMENT 'The start of its run. A measurement that an earlier release read has its own start here' CODEC(Delta, ZSTD(1));

ALTER TABLE measurements ADD INDEX IF NOT EXISTS by_report report_id TYPE bloom_filter(0.001) GRANULARITY 1;

ALTER TABLE analysis_web_measurement ADD INDEX IF NOT EXISTS by_report report_id TYPE bloom_filter(0.001) GRANULARITY 1;

ALTER TABLE ledger_hours ADD COLUMN IF NOT EXISTS n_receipts UInt32 COMMENT 'Its rows in ledger_receipts for this hour, once it has finished';

ALTER TABLE ledger_objects ADD COLUMN IF NOT EXISTS location String COMMENT 'An absolute path, or s3://bucket/key. Empty if an earlier release listed it';

-- Plans are kept for 30 days, and are the only record of where a file was.
INSERT INTO ledger_objects (arrival_hour, object_key, etag, size, probe_cc, test_name, row_version, location)
SELECT arrival_hour, object_key, etag, size, probe_cc, test_name, row_version + 1, planned.place
FROM ledger_objects AS objects FINAL
INNER JOIN (SELECT object_key, argMax(location, planned_at) AS place FROM ledger_batches GROUP BY object_key) AS planned USING (object_key)
WHERE objects.location = '';

CREATE TABLE IF NOT EXISTS other_measurements (
    measurement_start_time DateTime64(3, 'UTC') CODEC(Delta, ZSTD(1)),
    measurement_id String CODEC(ZSTD(1)),
    part LowCardinality(String) COMMENT 'The target of a verdict; empty in the row that tier 1 gives',
    measurement_uid String CODEC(ZSTD(1)),
    report_id String CODEC(ZSTD(1)),
    input String CODEC(ZSTD(1)),
    target String ALIAS lower(domain(input)),
    test_name LowCardinality(String),
    probe_cc LowCardinality(String),
    probe_asn UInt32,
    ooni_run_link_id LowCardinality(String),
    software_version LowCardinality(String),
    test_version LowCardinality(String),
    engine_version LowCardinality(String),
    verdict LowCardinality(String),
    mechanism LowCardinality(String),
    row_version UInt128 CODEC(ZSTD(1)),
    is_deleted UInt8
) ENGINE = ReplacingMergeTree(row_version, is_deleted)
PARTITION BY toYYYYMM(measurement_start_time) ORDER BY (measurement_start_time, measurement_id, part)
COMMENT 'The measurements of every test but Web Connectivity, each with its verdicts, of which it may have none or several. Inserts into measurements and tier 2 are copied here; a DELETE by hand is not';

CREATE MATERIALIZED VIEW IF NOT EXISTS other_measurements_copier TO other_measurements AS
SELECT
    measurement_start_time, measurement_id, measurement_uid, report_id, ifNull(m.input, '') AS input, test_name, probe_cc, probe_asn,
    software_version, test_version, engine_version, row_version, is_deleted
FROM measurements AS m WHERE test_name != 'web_connectivity';

CREATE MATERIALIZED VIEW IF NOT EXISTS other_verdicts_copier TO other_measurements AS
SELECT
    measurement_start_time, measurement_id, if(target = '', '-', toString(target)) AS part, measurement_uid, report_id, input, test_name, probe_cc, probe_asn,
    ooni_run_link_id, software_version, test_version, engine_version, verdict, mechanism, row_version, is_deleted
FROM analysis_web_measurement WHERE test_name != 'web_connectivity';

INSERT INTO other_measurements (
    measurement_start_time, measurement_id, measurement_uid, report_id, input, test_name, probe_cc, probe_asn,
    software_version, test_version, engine_version, row_version, is_deleted
)
SELECT
    measurement_start_time, measurement_id, measurement_uid, report_id, ifNull(input, ''), test_name, probe_cc, probe_asn,
    software_version, test_version, engine_version, row_version, is_deleted
FROM measurements WHERE test_name != 'web_connectivity';

INSERT INTO other_measurements
SELECT
    measurement_start_time, measurement_id, if(target = '', '-', toString(target)), measurement_uid, report_id, input, test_name, probe_cc, probe_asn,
    ooni_run_link_id, software_version, test_version, engine_version, verdict, mechanism, row_version, is_deleted
FROM analysis_web_measurement WHERE test_name != 'web_connectivity';
