ALTER TABLE ledger_votes
    ADD COLUMN IF NOT EXISTS failures Map(String, String) COMMENT 'The countries that were too much for the server, with the error. They keep what votes they had';

ALTER TABLE ledger_days
    ADD COLUMN IF NOT EXISTS is_empty Bool COMMENT 'Whether it has no votes, as when its rows of tier 2 were removed';
