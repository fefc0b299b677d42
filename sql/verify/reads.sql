SELECT
    object_key, etag, filter, read_id, row_version, n_ingested + n_unsupported AS n_measurements,
    arrayMap(hour -> toUnixTimestamp(hour), i.start_hours) AS start_hours
FROM ledger_ingests AS i FINAL
WHERE arrival_hour >= {from:DateTime} AND arrival_hour < {to:DateTime} AND status != 'failed' AND n_measurements > 0
ORDER BY object_key, etag, filter
