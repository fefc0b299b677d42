-- Buries the rows of these hours that the latest attempt did not write. If that is another's, these may be our own.
-- A tombstone is older than that attempt, so it cannot outrank a row of it that is not visible yet.
INSERT INTO /*{table}*/
SELECT t.* REPLACE (t.row_version + 1 AS row_version, 1 AS is_deleted)
FROM (SELECT * FROM /*{table}*/ FINAL PREWHERE hour >= {from:DateTime} AND hour < {to:DateTime} AND toUInt32(hour) IN {hours:Array(UInt32)}) AS t
INNER JOIN (
    SELECT hour, max(row_version) - 1 AS latest FROM ledger_votes WHERE toUInt32(hour) IN {hours:Array(UInt32)} GROUP BY hour
) AS attempts USING hour
WHERE t.row_version < attempts.latest
SETTINGS max_partitions_per_insert_block = 0
