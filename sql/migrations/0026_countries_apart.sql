ALTER TABLE ledger_steps
    ADD COLUMN IF NOT EXISTS by_country Map(String, String) COMMENT 'For a survey, the digest of each country alone';

ALTER TABLE ledger_votes
    ADD COLUMN IF NOT EXISTS versions Array(UInt64) DEFAULT arrayMap(code -> row_version - 1, countries) COMMENT 'Of the current votes of each country',
    ADD COLUMN IF NOT EXISTS is_partial Bool COMMENT 'Whether the attempt kept the votes of the countries that had not changed',
    ADD COLUMN IF NOT EXISTS shared String COMMENT 'A digest of the inputs that bear on every country',
    ADD COLUMN IF NOT EXISTS surveyed Map(String, String) COMMENT 'The digest of tier 2 that each country was cast from; empty if that is not sure';

ALTER TABLE folded_blocks
    ADD COLUMN IF NOT EXISTS record String COMMENT 'A digest of its latest row in event_detector_blocks';
