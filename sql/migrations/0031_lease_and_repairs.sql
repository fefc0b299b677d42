CREATE TABLE IF NOT EXISTS ledger_lease (
    row_version UInt64 COMMENT 'When, in microseconds'
) ENGINE = ReplacingMergeTree(row_version) ORDER BY tuple()
COMMENT 'When a deployed stack last wrote events or sent alerts. Nobody else does so for a day after';

CREATE TABLE IF NOT EXISTS ledger_repairs (
    row_version UInt64 COMMENT 'When, in microseconds',
    detached String COMMENT 'A digest of the parts that were detached then, if it checked every day',
    losses String COMMENT 'In words. Empty if nothing was lost'
) ENGINE = ReplacingMergeTree ORDER BY row_version
COMMENT 'Each run of `verify` that made stale what it found';

INSERT INTO ledger_lease SELECT row_version FROM ledger_steps WHERE step = 'writer';
INSERT INTO ledger_repairs SELECT row_version, digest, error FROM ledger_steps WHERE step = 'verify';
ALTER TABLE ledger_steps DELETE WHERE step IN ('writer', 'verify');
