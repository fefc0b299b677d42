-- Zero, which waits for nobody, before the first migration and on tables that are not replicated.
SELECT toUInt32(max(total_replicas)) AS insert_quorum
FROM system.replicas WHERE database = currentDatabase() AND table = 'schema_migrations'
