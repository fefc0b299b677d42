CREATE TABLE IF NOT EXISTS ledger_imports (
    source_table LowCardinality(String),
    day DateTime('UTC'),
    source_database LowCardinality(String),
    n_rows UInt64 COMMENT 'What the source held of that day. If it holds another number now, the day is copied again',
    row_version UInt64
) ENGINE = ReplacingMergeTree(row_version) ORDER BY (source_table, day, source_database)
COMMENT 'Each day of each of OONI''s tables that has been imported';

CREATE TABLE IF NOT EXISTS imported_changepoints (
    probe_asn UInt32,
    probe_cc LowCardinality(String),
    domain String,
    ts DateTime64(3, 'UTC'),
    count_isp_resolver Nullable(UInt32),
    count_other_resolver Nullable(UInt32),
    count Nullable(UInt32),
    dns_isp_blocked Nullable(Float32),
    dns_other_blocked Nullable(Float32),
    tcp_blocked Nullable(Float32),
    tls_blocked Nullable(Float32),
    change_dir Nullable(Int8),
    s_pos Nullable(Float32),
    s_neg Nullable(Float32),
    current_state LowCardinality(String),
    h Nullable(Float32),
    block_type LowCardinality(String)
) ENGINE = ReplacingMergeTree ORDER BY (ts, probe_cc, domain, probe_asn, block_type)
COMMENT 'The changepoints of OONI''s detector, as imported. They are kept apart from ours, and make no event';
