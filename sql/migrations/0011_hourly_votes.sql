-- An hour is a fixed set of rows, so a rebuild replaces all that it held, and needs neither tombstones nor a ledger.
CREATE TABLE IF NOT EXISTS hourly_votes (
    hour DateTime('UTC'),
    shard UInt8 COMMENT 'A hash of the country. Every hour has a row for each, even if it is empty',
    digest String COMMENT 'Of the inputs, taken before they were read',
    n_measurements UInt32 COMMENT 'The length of each list',
    families Array(UInt32) COMMENT 'A hash of the country and the site',
    series Array(UInt32) COMMENT '16 bits of a hash of the target, then 16 of the network',
    seconds Array(UInt16) COMMENT 'Into the hour',
    outcomes Array(Enum8('down' = 0, 'ok' = 1, 'refusal' = 2, 'dns' = 3, 'tcp' = 4, 'tls' = 5, 'http' = 6)) COMMENT 'A layer is the lowest that is blocked',
    observers Array(UInt32),
    targets Array(String),
    target_hashes Array(UInt64),
    countries Array(LowCardinality(String)),
    probe_asns Array(UInt32),
    resolver_asns Array(UInt32),
    software_versions Array(LowCardinality(String)),
    mechanisms Array(LowCardinality(String)),
    setups Array(LowCardinality(String)) COMMENT 'JSON: the kind of observer, software name, network type, rule set, rules version and fingerprints',
    row_version UInt64
) ENGINE = ReplacingMergeTree(row_version)
PARTITION BY toYYYYMM(hour) ORDER BY (toDate(hour), shard, hour)
SETTINGS index_granularity = 8
COMMENT 'The measurements of each hour that may vote, as parallel lists. Detection rebuilds an hour that is missing or stale';

CREATE TABLE IF NOT EXISTS hourly_sessions (
    hour DateTime('UTC'),
    digest String COMMENT 'Of the inputs, taken before they were read',
    countries Array(LowCardinality(String)),
    probe_asns Array(UInt32),
    counts Array(UInt32) COMMENT 'Distinct observers',
    devices Array(Array(UInt16)) COMMENT 'A few hashes of probe ids or, for want of them, of kinds of device',
    named Array(UInt8) COMMENT 'Whether every session had a probe id',
    row_version UInt64
) ENGINE = ReplacingMergeTree(row_version)
PARTITION BY toYYYYMM(hour) ORDER BY hour
SETTINGS index_granularity = 24
COMMENT 'The sessions of each network in each hour, of any test, as parallel lists. Detection rebuilds an hour that is missing or stale';
