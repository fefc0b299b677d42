-- The new row supersedes only the read that was checked, never a later one.
INSERT INTO ledger_ingests
SELECT * REPLACE ('failed' AS status, {error:String} AS error, row_version + 1 AS row_version)
FROM (
    SELECT * FROM ledger_ingests FINAL
    WHERE arrival_hour >= {from:DateTime} AND arrival_hour < {to:DateTime}
        AND concat(object_key, ' ', etag, ' ', filter, ' ', toString(row_version)) IN {reads:Array(String)}
)
