CREATE TABLE IF NOT EXISTS reference_snapshots (
    reference_set LowCardinality(String) COMMENT 'fingerprints, test_lists, asnmeta or netinfo',
    valid_from DateTime64(3, 'UTC'),
    snapshot_id String COMMENT 'A digest of the content',
    source String,
    revision String COMMENT 'The commit or checksum that was fetched',
    n_rows UInt64,
    row_version UInt64
) ENGINE = ReplacingMergeTree(row_version) ORDER BY (reference_set, valid_from)
COMMENT 'Which snapshot is in force from when. Written after its rows, this one row makes it current';

CREATE TABLE IF NOT EXISTS reference_pins (
    reference_set LowCardinality(String),
    start_hour DateTime('UTC'),
    snapshot_id String,
    row_version UInt64
) ENGINE = ReplacingMergeTree(row_version) ORDER BY (reference_set, start_hour)
COMMENT 'Hours for which an operator chose another snapshot than that of their time';

CREATE TABLE IF NOT EXISTS reference_checks (
    reference_set LowCardinality(String),
    checked_at DateTime64(6, 'UTC') DEFAULT now64(6),
    outcome Enum8('updated' = 1, 'unchanged' = 2, 'refused' = 3, 'unreachable' = 4),
    revision String,
    detail String
) ENGINE = ReplacingMergeTree ORDER BY (reference_set, checked_at)
COMMENT 'Each attempt to update a set';

CREATE TABLE IF NOT EXISTS fingerprints_dns_snapshots (
    snapshot_id LowCardinality(String),
    name String,
    scope LowCardinality(String),
    other_names String,
    location_found String,
    pattern_type LowCardinality(String),
    pattern String,
    confidence_no_fp UInt8,
    expected_countries String,
    source String,
    exp_url String,
    notes String
) ENGINE = ReplacingMergeTree ORDER BY (snapshot_id, name)
COMMENT 'The rows of every snapshot of fingerprints_dns';

CREATE VIEW IF NOT EXISTS fingerprints_dns AS
SELECT * EXCEPT (snapshot_id) FROM fingerprints_dns_snapshots FINAL
WHERE snapshot_id IN (
    SELECT snapshot_id FROM reference_snapshots FINAL
    WHERE reference_set = 'fingerprints' ORDER BY valid_from DESC LIMIT 1
);

CREATE TABLE IF NOT EXISTS fingerprints_http_snapshots (
    snapshot_id LowCardinality(String),
    name String,
    scope LowCardinality(String),
    other_names String,
    location_found String,
    pattern_type LowCardinality(String),
    pattern String,
    confidence_no_fp UInt8,
    expected_countries String,
    source String,
    exp_url String,
    notes String
) ENGINE = ReplacingMergeTree ORDER BY (snapshot_id, name)
COMMENT 'The rows of every snapshot of fingerprints_http';

CREATE VIEW IF NOT EXISTS fingerprints_http AS
SELECT * EXCEPT (snapshot_id) FROM fingerprints_http_snapshots FINAL
WHERE snapshot_id IN (
    SELECT snapshot_id FROM reference_snapshots FINAL
    WHERE reference_set = 'fingerprints' ORDER BY valid_from DESC LIMIT 1
);

CREATE TABLE IF NOT EXISTS citizenlab_snapshots (
    snapshot_id LowCardinality(String),
    domain String,
    url String,
    cc LowCardinality(String) COMMENT 'In lower case, or ZZ for the global list',
    category_code LowCardinality(String)
) ENGINE = ReplacingMergeTree ORDER BY (snapshot_id, domain, url, cc, category_code)
COMMENT 'The rows of every snapshot of citizenlab';

CREATE VIEW IF NOT EXISTS citizenlab AS
SELECT * EXCEPT (snapshot_id) FROM citizenlab_snapshots FINAL
WHERE snapshot_id IN (
    SELECT snapshot_id FROM reference_snapshots FINAL
    WHERE reference_set = 'test_lists' ORDER BY valid_from DESC LIMIT 1
);

CREATE VIEW IF NOT EXISTS citizenlab_flip AS
SELECT * EXCEPT (snapshot_id) FROM citizenlab_snapshots FINAL
WHERE snapshot_id IN (
    SELECT snapshot_id FROM reference_snapshots FINAL
    WHERE reference_set = 'test_lists' ORDER BY valid_from DESC LIMIT 1 OFFSET 1
);

CREATE TABLE IF NOT EXISTS asnmeta_snapshots (
    snapshot_id LowCardinality(String),
    asn UInt32,
    org_name String,
    cc LowCardinality(String),
    changed Date,
    aut_name String,
    source LowCardinality(String)
) ENGINE = ReplacingMergeTree ORDER BY (snapshot_id, asn, changed)
COMMENT 'The rows of every snapshot of asnmeta';

CREATE VIEW IF NOT EXISTS asnmeta AS
SELECT * EXCEPT (snapshot_id) FROM asnmeta_snapshots FINAL
WHERE snapshot_id IN (
    SELECT snapshot_id FROM reference_snapshots FINAL
    WHERE reference_set = 'asnmeta' ORDER BY valid_from DESC LIMIT 1
);

CREATE TABLE IF NOT EXISTS netinfo_snapshots (
    snapshot_id LowCardinality(String),
    chunk UInt32,
    data String COMMENT 'A piece of the gzipped MaxMind database, in base64' CODEC(ZSTD(1))
) ENGINE = ReplacingMergeTree ORDER BY (snapshot_id, chunk) SETTINGS index_granularity = 1
COMMENT 'The netinfo databases, kept here so that tier 1 needs no other source';
