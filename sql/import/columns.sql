-- The columns that a table of the source shares with ours. Those that rank and name rows are ours to fill.
SELECT name FROM system.columns
WHERE database = currentDatabase() AND table = {into:String} AND default_kind IN ('', 'DEFAULT')
    AND name NOT IN ('measurement_id', 'row_version', 'is_deleted')
    AND name IN (SELECT name FROM system.columns WHERE database = {database:String} AND table = {table:String})
ORDER BY position
