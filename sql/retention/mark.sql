-- The new row supersedes only the row that was seen to be scored, never a later read.
INSERT INTO ledger_hours
SELECT * REPLACE (true AS is_dropped, 0 AS n_receipts, row_version + 1 AS row_version)
FROM (
    SELECT * FROM ledger_hours FINAL
    WHERE start_hour IN {hours:Array(UInt32)} AND NOT is_dropped AND row_version < {version:UInt64}
)
