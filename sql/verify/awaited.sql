-- Reads that lost rows and have not been repeated. Only the current version of an object can be read again.
SELECT
    count() AS objects,
    countIf((arrival_hour, object_key, etag) NOT IN (
        SELECT arrival_hour, object_key, etag FROM ledger_objects FINAL
        WHERE arrival_hour IN (SELECT arrival_hour FROM ledger_ingests WHERE status = 'failed')
    )) AS overwritten
FROM ledger_ingests FINAL
WHERE status = 'failed' AND error = {error:String}
