-- With a digest for each day, late data has only its own day compared again.
ALTER TABLE ledger_days
    ADD COLUMN IF NOT EXISTS compared_digests Array(Int64) COMMENT 'Of what was found there, for each day looked at',
    ADD COLUMN IF NOT EXISTS world_digests Array(Int64) COMMENT 'Of all votes of each of those days. While one holds, so does its part of compared_digests',
    DROP COLUMN IF EXISTS compared_digest,
    DROP COLUMN IF EXISTS world_digest;
