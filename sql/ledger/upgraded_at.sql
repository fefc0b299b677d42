-- When the database left the format of the first release, which ends with migration 12.
SELECT toUInt32(min(applied_at)) FROM schema_migrations WHERE version > 12
