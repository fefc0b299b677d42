-- Writes a tombstone for each row of these hours that the latest attempt did not write. If that is another's, these may be our own.
-- A tombstone is older than that attempt, so it cannot outrank a row of it that is not visible yet.
INSERT INTO /*{table}*/
SELECT t.* REPLACE (t.row_version + 1 AS row_version, 1 AS is_deleted)
FROM (
    SELECT * FROM /*{table}*/ FINAL PREWHERE /*{in_hours}*/
    -- Mostly there is none, which the keys alone tell at a fifth of the cost.
    WHERE (SELECT minOrNull(row_version) FROM /*{table}*/ FINAL PREWHERE /*{in_hours}*/)
        < (SELECT max(row_version) - 1 FROM ledger_votes WHERE /*{in_hours}*/)
) AS t
INNER JOIN (SELECT hour, max(row_version) - 1 AS latest FROM ledger_votes WHERE /*{in_hours}*/ GROUP BY hour) AS attempts USING hour
WHERE t.row_version < attempts.latest
