-- Zero, which waits for nobody, until the database has a replicated table.
SELECT toUInt32(max(total_replicas)) AS insert_quorum FROM system.replicas WHERE database = currentDatabase()
