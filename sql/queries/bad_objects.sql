-- A key's latest read decides: a damaged object that has been replaced is no longer listed.
SELECT object_key, argMax(i.status, row_version) AS status, argMax(i.error, row_version) AS error
FROM ledger_ingests AS i FINAL
WHERE arrival_hour >= {from:DateTime} AND arrival_hour < {to:DateTime} AND row_version >= {since:UInt64}
    AND object_key IN (SELECT object_key FROM ledger_ingests WHERE status IN ('damaged', 'failed'))
GROUP BY object_key
HAVING status IN ('damaged', 'failed')
ORDER BY status DESC, object_key
LIMIT {limit:UInt32}
