ALTER TABLE alert_log
    ADD COLUMN IF NOT EXISTS subscription String COMMENT 'With added: the filters of the destination as JSON, so that a run without its settings knows what it is owed';

ALTER TABLE alert_log
    COMMENT COLUMN entry 'announced, revised, ended, retracted, corrected, heartbeat or test; then sent or failed for each attempt; paused or resumed; added for a new or changed destination, and forgotten';

CREATE TABLE IF NOT EXISTS ledger_restores (
    name String
) ENGINE = ReplacingMergeTree ORDER BY name
COMMENT 'The backups that were restored here, or that an operator passed over by naming another';
