-- Writes a tombstone for each row of these countries' days that the latest attempt did not write, even if the row is this attempt's.
INSERT INTO /*{table}*/
SELECT t.* REPLACE (t.row_version + 1 AS row_version, 1 AS is_deleted)
FROM (
    SELECT * FROM /*{table}*/ FINAL
    PREWHERE probe_cc IN {countries:Array(String)} AND day >= {from:DateTime} AND day < {to:DateTime}
    WHERE toUInt32(day) >= transform(toString(probe_cc), {countries:Array(String)}, {firsts:Array(UInt32)}, toUInt32(0))
) AS t
LEFT JOIN (
    SELECT probe_cc AS code, day AS unit, max(row_version) AS latest FROM ledger_days
    WHERE step = 'detect' AND probe_cc IN {countries:Array(String)} AND day >= {from:DateTime} AND day < {to:DateTime}
    GROUP BY code, unit
) AS attempts ON t.probe_cc = attempts.code AND t.day = attempts.unit
WHERE t.row_version + 1 < greatest(attempts.latest, {version:UInt64})
SETTINGS join_use_nulls = 0
