CREATE TABLE IF NOT EXISTS oddities (
    hour DateTime('UTC'),
    probe_cc LowCardinality(String),
    kind Enum8('page' = 1, 'redirect' = 2, 'address' = 3, 'certificate' = 4),
    value String COMMENT 'The title, with %site% for the hostname, else the SHA-1 of the body; the scheme and host of a redirect; the address; the fingerprint of a certificate' CODEC(ZSTD(3)),
    measurement_id String CODEC(ZSTD(1)),
    measurement_uid String CODEC(ZSTD(1)),
    probe_asn UInt32,
    hostname String COMMENT 'Of the input' CODEC(ZSTD(3)),
    detail String COMMENT 'The status of a page, a redirect without its query, the owner of an address, the subject of a certificate' CODEC(ZSTD(3)),
    address String COMMENT 'The address that only this probe was given, if any' CODEC(ZSTD(3)),
    is_challenge Bool COMMENT 'The measurement met a challenge or an error page of a CDN',
    title String COMMENT 'Of the page on which the measurement ended' CODEC(ZSTD(3)),
    fingerprints Array(String) COMMENT 'Those that matched the page or redirect' CODEC(ZSTD(3)),
    row_version UInt64,
    is_deleted UInt8
) ENGINE = ReplacingMergeTree(row_version, is_deleted)
PARTITION BY toYYYYMM(hour) ORDER BY (toDate(hour), probe_cc, kind, value, hour, measurement_id)
SETTINGS index_granularity = 2048
COMMENT 'Each page, redirect, address and certificate that a probe was shown and its control was not. Those that many sites share are candidates for a fingerprint';
