ALTER TABLE analysis_web_measurement
    ADD COLUMN IF NOT EXISTS handshake_ms Nullable(UInt32) COMMENT 'How long the quickest successful TLS handshake with the target took' CODEC(ZSTD(1)),
    ADD COLUMN IF NOT EXISTS fetch_ms Nullable(UInt32) COMMENT 'How long the successful fetch of the target took' CODEC(ZSTD(1)),
    ADD COLUMN IF NOT EXISTS address String COMMENT 'Where the probe tried the target: the address that failed, if one decided the verdict' CODEC(ZSTD(1));
