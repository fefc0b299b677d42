-- The partitions that a dry run copies. Ledgers come first, so that a concurrent run leaves units stale in the copy,
-- and not done with rows missing. The lease is left out, so that a dry run may write its copy's events.
SELECT DISTINCT table, partition_id
FROM system.parts
WHERE database = currentDatabase() AND active AND table NOT IN ('schema_migrations', 'ledger_lease', 'analysis_staging')
    AND table IN (SELECT name FROM system.tables WHERE database = {trial:String})
ORDER BY NOT startsWith(table, 'ledger_'), table, partition_id
