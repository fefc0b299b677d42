ALTER TABLE measurements
    ADD COLUMN IF NOT EXISTS claimed_start_time Nullable(DateTime64(3, 'UTC')) COMMENT 'A start that cannot be true beside its arrival. measurement_start_time is then the hour of arrival' CODEC(ZSTD(1)),
    ADD COLUMN IF NOT EXISTS is_verified String COMMENT 'What the collector said of the credential of the upload: t, f or u. Empty if it said nothing' CODEC(ZSTD(1));

ALTER TABLE measurement_uids
    ADD COLUMN IF NOT EXISTS arrival_time DateTime('UTC') COMMENT 'Of the copy that bore this uid. Zero if release 0.1.0 read it' CODEC(ZSTD(1)),
    ADD COLUMN IF NOT EXISTS is_collectors_uid UInt8 COMMENT 'Whether it named the post, and was not merely written inside a measurement' CODEC(ZSTD(1));

ALTER TABLE exclusions
    ADD COLUMN IF NOT EXISTS start_hours Array(UInt32) COMMENT 'The hours in which it covered anything when it was made or taken back, which that made stale' CODEC(ZSTD(1));

ALTER TABLE exclusions MODIFY COMMENT 'The measurements that an operator has set aside, which are in no vote, control or figure. It cannot be rebuilt';

ALTER TABLE day_counts ADD COLUMN IF NOT EXISTS set_aside UInt64 COMMENT 'A digest of the flags and exclusions under which it was counted';

ALTER TABLE obs_web ADD COLUMN IF NOT EXISTS test_runtime UInt32 COMMENT 'The seconds that the whole measurement took. Zero if it does not say, or if release 0.1.0 read it' CODEC(ZSTD(1));
