-- Buries the rows of these days that the latest attempt did not write. If that is another's, these may be our own.
INSERT INTO /*{table}*/
SELECT t.* REPLACE (t.row_version + 1 AS row_version, 1 AS is_deleted)
FROM /*{table}*/ AS t FINAL
INNER JOIN (
    SELECT unit, max(row_version) AS latest FROM ledger_steps WHERE step = 'detect' AND toUInt32(unit) IN {days:Array(UInt32)} GROUP BY unit
) AS attempts ON t.day = attempts.unit
WHERE t.day >= {from:DateTime} AND t.day < {to:DateTime} AND t.row_version < attempts.latest
