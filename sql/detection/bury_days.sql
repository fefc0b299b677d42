-- Buries the rows of these countries' day that the latest attempt did not write. If that is another's, these may be our own.
INSERT INTO /*{table}*/
SELECT t.* EXCEPT unit REPLACE (t.row_version + 1 AS row_version, 1 AS is_deleted)
FROM (
    SELECT *, /*{unit}*/ AS unit FROM /*{table}*/ FINAL
    PREWHERE day = {day:DateTime} AND (probe_cc IN {countries:Array(String)} OR has({countries:Array(String)}, ''))
) AS t
INNER JOIN (
    SELECT toString(probe_cc) AS unit, max(row_version) AS latest FROM ledger_days
    WHERE step = 'detect' AND day = {day:DateTime} AND probe_cc IN {countries:Array(String)}
    GROUP BY unit
) AS attempts USING unit
WHERE t.row_version + 1 < attempts.latest
