CREATE TABLE IF NOT EXISTS analysis_by_target (
    target String CODEC(ZSTD(1)),
    probe_cc LowCardinality(String),
    probe_asn UInt32,
    measurement_start_time DateTime64(3, 'UTC') CODEC(Delta, ZSTD(1)),
    measurement_hash UInt64 COMMENT 'Of measurement_id',
    verdict LowCardinality(String),
    mechanism LowCardinality(String),
    rule_set LowCardinality(String),
    fingerprints_snapshot LowCardinality(String),
    row_version UInt64,
    is_deleted UInt8
) ENGINE = ReplacingMergeTree(row_version, is_deleted)
PARTITION BY toYYYYMM(measurement_start_time) ORDER BY (target, probe_cc, probe_asn, measurement_start_time, measurement_hash)
SETTINGS index_granularity = 1024
COMMENT 'The verdicts of tier 2 in another order, for charts of one site across countries. Every insert there is copied here; a DELETE by hand is not, so make it in both';

-- It copies rows with their versions and tombstones and adds nothing up, so a row that is scored again counts once.
CREATE MATERIALIZED VIEW IF NOT EXISTS analysis_by_target_copier TO analysis_by_target AS
SELECT
    toString(target) AS target, probe_cc, probe_asn, measurement_start_time, sipHash64(measurement_id) AS measurement_hash,
    verdict, mechanism, rule_set, fingerprints_snapshot, row_version, is_deleted
FROM analysis_web_measurement;

CREATE TABLE IF NOT EXISTS analysis_targets (
    target String,
    n_writes UInt64 COMMENT 'Rows ever written, repeats too: it ranks names and counts nothing'
) ENGINE = SummingMergeTree ORDER BY target
COMMENT 'The name of every target that was ever judged, for search';

CREATE MATERIALIZED VIEW IF NOT EXISTS analysis_targets_copier TO analysis_targets AS
SELECT toString(target) AS target, count() AS n_writes FROM analysis_web_measurement GROUP BY target;
