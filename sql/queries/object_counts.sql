SELECT
    count() AS listed, countIf(status = 'done') AS done, countIf(status = 'damaged') AS damaged,
    countIf(status = 'failed') AS failed, listed - done - damaged - failed AS pending
FROM ledger_objects FINAL
LEFT JOIN (
    SELECT object_key, etag, if(countIf(i.status = 'done') > 0, 'done', toString(argMax(i.status, row_version))) AS status
    FROM ledger_ingests AS i FINAL
    GROUP BY object_key, etag
) AS reads USING (object_key, etag)
-- The ledger of a whole archive does not fit in memory.
SETTINGS join_algorithm = 'grace_hash'
