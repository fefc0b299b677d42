CREATE TABLE IF NOT EXISTS event_detector_weighings (
    probe_cc LowCardinality(String),
    target String CODEC(ZSTD(1)),
    hour DateTime('UTC') COMMENT 'The target failed in this hour, and was weighed at its end',
    kind LowCardinality(String) COMMENT 'The kind of event that explained the failures best, or chance',
    symptom LowCardinality(String),
    asns Array(UInt32) COMMENT 'The networks on which the target took part',
    onset DateTime('UTC') COMMENT 'The first failure of the scope that was weighed',
    baseline Float32 COMMENT 'The share of votes that were expected to show the symptom by chance',
    evidence Float32 COMMENT 'The log-likelihood ratio of a block against the baseline',
    threshold Float32 COMMENT 'The evidence that a block needed',
    scopes Array(Tuple(kind String, scope String, score Float32)) COMMENT 'The block and its rivals, each with its evidence less its cost, the best first' CODEC(ZSTD(1)),
    day DateTime('UTC'),
    row_version UInt64,
    is_deleted UInt8
) ENGINE = ReplacingMergeTree(row_version, is_deleted) PARTITION BY toYYYYMM(day) ORDER BY (probe_cc, day, target, hour)
COMMENT 'What detection made of each target in each hour with failures that no settled block explains. `oonipipe why` reads it';

CREATE TABLE IF NOT EXISTS detector_overrides (
    since DateTime('UTC') COMMENT 'The first day to which they apply',
    until DateTime('UTC') COMMENT 'The first to which they do not',
    thresholds Map(String, Float64) COMMENT 'Those that differ from the defaults',
    row_version UInt64
) ENGINE = ReplacingMergeTree ORDER BY row_version
COMMENT 'The thresholds that operators have chosen. For each day, the latest row that covers it holds. It cannot be rebuilt';
