ALTER TABLE ledger_ingests
    ADD COLUMN IF NOT EXISTS empty_tests Map(String, UInt32) COMMENT 'By test, the ingested measurements that gave no observation';

ALTER TABLE rejected_input
    ADD COLUMN IF NOT EXISTS measurement_uid String COMMENT 'Empty if the entry tells none';
