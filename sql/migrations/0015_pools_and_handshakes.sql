ALTER TABLE obs_web
    ADD COLUMN IF NOT EXISTS tls_handshake_read_time Nullable(Float64) COMMENT 'Seconds from the start of the handshake to the last bytes that it received' CODEC(ZSTD(6)),
    ADD COLUMN IF NOT EXISTS http_fetch_time Nullable(Float64) COMMENT 'Seconds for the whole fetch with its redirects, on the last request of a probe that times no request' CODEC(ZSTD(6));

ALTER TABLE obs_web_ctrl
    ADD COLUMN IF NOT EXISTS quic_success Nullable(Int8) COMMENT 'Whether a QUIC handshake succeeded, if one was tried' CODEC(ZSTD(6));

ALTER TABLE analysis_web_measurement
    ADD COLUMN IF NOT EXISTS pool_tried UInt16 COMMENT 'Of a target that is a pool, the members that were tried' CODEC(ZSTD(1)),
    ADD COLUMN IF NOT EXISTS pool_lost UInt16 COMMENT 'Those of them that failed' CODEC(ZSTD(1)),
    ADD COLUMN IF NOT EXISTS pool_down UInt16 COMMENT 'Those of the failed that failed in nearly every country in that hour' CODEC(ZSTD(1));
