-- Writes a tombstone for each row of these hours that the latest attempt did not write, even if the row is this
-- attempt's. A tombstone is older than the latest attempt, so it cannot hide a row of it that is not visible yet.
INSERT INTO /*{table}*/
SELECT t.* REPLACE (t.row_version + 1 AS row_version, 1 AS is_deleted)
FROM (
    SELECT * FROM /*{table}*/ FINAL PREWHERE /*{in_hours}*/
    -- Usually there is no such row, and checking the keys alone is much cheaper.
    WHERE (SELECT minOrNull(row_version) FROM /*{table}*/ FINAL PREWHERE /*{in_hours}*/)
        < (SELECT max(row_version) - 1 FROM ledger_votes WHERE /*{in_hours}*/)
) AS t
INNER JOIN (SELECT hour, max(row_version) - 1 AS latest FROM ledger_votes WHERE /*{in_hours}*/ GROUP BY hour) AS attempts USING hour
WHERE t.row_version < attempts.latest
