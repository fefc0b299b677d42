ALTER TABLE ledger_ingests
    ADD COLUMN IF NOT EXISTS sha256 String COMMENT 'Of a file, whose ETag says only when it changed. Empty for an object in S3, and for a read by 0.1.0';
