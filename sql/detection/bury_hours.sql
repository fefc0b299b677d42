-- Buries the rows of these hours that the latest attempt did not write. If that is another's, these may be our own.
-- A later attempt's are left, since the latest may have kept them.
-- A tombstone is older than that attempt, so it cannot outrank a row of it that is not visible yet.
INSERT INTO /*{table}*/
SELECT t.* REPLACE (t.row_version + 1 AS row_version, 1 AS is_deleted)
FROM (
    SELECT * FROM /*{table}*/ FINAL PREWHERE /*{in_hours}*/ AND /*{of_countries}*/
    -- Mostly there is none, which the keys alone tell at a fifth of the cost.
    WHERE (SELECT minOrNull(row_version) FROM /*{table}*/ FINAL PREWHERE /*{in_hours}*/ AND /*{of_countries}*/)
        < (SELECT max(row_version) - 1 FROM ledger_votes WHERE /*{in_hours}*/)
) AS t
INNER JOIN (SELECT hour, max(row_version) - 1 AS latest FROM ledger_votes WHERE /*{in_hours}*/ GROUP BY hour) AS attempts USING hour
WHERE t.row_version < attempts.latest AND t.row_version <= {version:UInt64}
SETTINGS max_partitions_per_insert_block = 0
